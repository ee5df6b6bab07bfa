// Hands pen, touch and mouse to the tools; two fingers and the wheel move the view.
import { camera } from "./camera.js";
import { $ } from "./dom.js";
import { clamp } from "./geometry.js";
import { isBroad, isPenNear, notePen, noteTouchInk } from "./palm.js";
import { preferences } from "./preferences.js";
import { stopReplay } from "./replay.js";
import { sheet } from "./sheet.js";
import { signal } from "./signal.js";
import { panes, showWet, visiblePanes } from "./stage.js";
import { tools } from "./tools.js";

const TAP_PIXELS = { mouse: 3, pen: 5, touch: 9 };
const PINCH_GRACE_MS = 250; // a second finger within this time means that the first was not drawing
const BUTTONS = { middle: 4, eraser: 32 };

export let pressed = null; // the press that a tool is following
export const pressChanged = signal();

const fingers = new Map(); // where each is, by pointer id

function place(pane, { clientX, clientY }) {
  const { left, top } = pane.element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function sample(pane, event) {
  const at = place(pane, event);
  const pressure = event.pointerType === "pen" ? event.pressure : undefined;
  return { at, point: camera.toPage(at), pressure, time: event.timeStamp, adding: event.shiftKey };
}

const penInks = () => ["pen", "eraser"].includes($("#stage").dataset.tool);

function toolFor({ buttons, pointerType }) {
  if (buttons & BUTTONS.eraser) return "eraser";
  if (buttons & BUTTONS.middle || $("#stage").matches(".panning")) return "hand";
  return pointerType === "touch" && penInks() && !preferences.fingerDraws ? "swipe" : $("#stage").dataset.tool;
}

function isPalm(event) {
  const besidePen = (pressed && pressed.type !== "touch") || (penInks() && isPenNear(event));
  return event.pointerType === "touch" && (besidePen || isBroad(event));
}

function release(keep, time) {
  const { gesture, isTap, type, onButton } = pressed;
  const steps = sheet.past.length;
  pressed = null;
  showWet(null);
  if (keep && !(isTap && onButton)) gesture.end(isTap);
  else gesture.cancel?.();
  if (type === "touch" && sheet.past.length > steps) noteTouchInk(time);
  pressChanged();
}

/** A press `onButton` is the button's if it stays a tap, and the tool's if it moves. */
function down(pane, event, onButton = false) {
  const { pointerId: id, pointerType: type, timeStamp } = event;
  if (event.button === 2 || isPalm(event)) return;
  if (type === "touch") fingers.set(id, place(pane, event));
  else fingers.clear();
  if (pressed) {
    const wasPalm = pressed.type === "touch" && type === "pen";
    release(!wasPalm && !pressed.isTap && timeStamp - pressed.first.time > PINCH_GRACE_MS, timeStamp);
  }
  if (!onButton) pane.element.setPointerCapture(id);
  if (fingers.size > 1) return;
  const [tool, first] = [toolFor(event), sample(pane, event)];
  if (tool !== "hand" && tool !== "swipe") stopReplay();
  pressed = { id, type, pane, first, onButton, isTap: true, gesture: tools[tool](pane, first) };
  pressChanged();
}

function pinch(id, at) {
  const grip = () => {
    const [[x0, y0], [x1, y1]] = fingers.values();
    return { middle: [(x0 + x1) / 2, (y0 + y1) / 2], spread: Math.hypot(x1 - x0, y1 - y0) || 1 };
  };
  const before = grip();
  fingers.set(id, at);
  const after = grip();
  camera.slide(before.middle, after.middle, after.spread / before.spread);
}

function move(pane, event) {
  if (fingers.has(event.pointerId) && isBroad(event)) return up(event); // a palm spreads as it settles
  if (fingers.has(event.pointerId)) {
    if (fingers.size > 1) pinch(event.pointerId, place(pane, event));
    else fingers.set(event.pointerId, place(pane, event));
  }
  if (pressed?.id !== event.pointerId) return;
  const coalesced = event.getCoalescedEvents?.();
  for (const each of coalesced?.length ? coalesced : [event]) {
    const next = sample(pressed.pane, each);
    pressed.isTap &&=
      Math.hypot(next.at[0] - pressed.first.at[0], next.at[1] - pressed.first.at[1]) <= TAP_PIXELS[pressed.type];
    pressed.gesture.move(next);
  }
  if (!pressed.onButton || pressed.isTap) return;
  pressed.onButton = false;
  pressed.pane.element.setPointerCapture(pressed.id);
  pressChanged();
}

function up(event) {
  fingers.delete(event.pointerId);
  // The system cancels a touch that it takes for a palm. A pen's ink is kept whatever happens.
  if (pressed?.id === event.pointerId)
    release(event.type === "pointerup" || event.pointerType !== "touch", event.timeStamp);
}

function wheel(pane, event) {
  event.preventDefault();
  const [x, y] = place(pane, event);
  const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => (event.deltaMode ? 16 * delta : delta));
  if (event.ctrlKey || event.metaKey) camera.slide([x, y], [x, y], Math.exp(clamp(-dy, -25, 25) / 100));
  else camera.slide([x, y], event.shiftKey && !dx ? [x - dy, y] : [x - dx, y - dy]);
}

for (const pane of panes) {
  pane.element.onpointerdown = (event) => down(pane, event);
  pane.element.onpointermove = (event) => move(pane, event);
  pane.element.oncontextmenu = (event) => event.preventDefault();
  pane.element.addEventListener("wheel", (event) => wheel(pane, event), { passive: false });
  // Or the browser makes gestures of its own: a tap is followed by a click, on whatever it has brought under the
  // finger, and a quick stroke by a fling, which swallows the next tap on a button.
  for (const type of ["touchstart", "touchmove", "touchend"])
    pane.element.addEventListener(type, (event) => event.cancelable && event.preventDefault(), { passive: false });
}
$("#welcome").onpointerdown = (event) => down(visiblePanes()[0], event, true);
$("#welcome").onpointermove = (event) => move(visiblePanes()[0], event);
window.onpointerup = window.onpointercancel = up;
for (const type of ["pointerdown", "pointermove", "pointerup"])
  window.addEventListener(type, (event) => event.pointerType === "pen" && notePen(event), { capture: true });
