// Hands pen, touch and mouse to the tools; two fingers and the wheel move the view.
import { camera } from "./camera.js";
import { $ } from "./dom.js";
import { clamp } from "./geometry.js";
import { stopReplay } from "./replay.js";
import { panes, showWet } from "./stage.js";
import { tools } from "./tools.js";

const TAP_PIXELS = { mouse: 3, pen: 5, touch: 9 };
const PINCH_GRACE_MS = 250; // a second finger within this time means that the first was not drawing
const BUTTONS = { middle: 4, eraser: 32 };

export let pressed = null; // the press that a tool is following

const fingers = new Map(); // where each is, by pointer id
let penSeen = false; // from then on a finger pans, so that a palm does not draw

function place(pane, { clientX, clientY }) {
  const { left, top } = pane.element.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

function sample(pane, event) {
  const at = place(pane, event);
  const pressure = event.pointerType === "pen" ? event.pressure : undefined;
  return { at, point: camera.toPage(at), pressure, time: event.timeStamp, adding: event.shiftKey };
}

function toolFor({ buttons, pointerType }) {
  if (buttons & BUTTONS.eraser) return "eraser";
  const pans = buttons & BUTTONS.middle || $("#stage").matches(".panning") || (pointerType === "touch" && penSeen);
  return pans ? "hand" : $("#stage").dataset.tool;
}

function release(keep) {
  const { gesture, isTap } = pressed;
  pressed = null;
  showWet(null);
  if (keep) gesture.end(isTap);
  else gesture.cancel?.();
}

function down(pane, event) {
  const { pointerId: id, pointerType: type } = event;
  if (event.button === 2 || (type === "touch" && pressed && pressed.type !== "touch")) return;
  penSeen ||= type === "pen";
  if (type === "touch") fingers.set(id, place(pane, event));
  else fingers.clear();
  if (pressed) release(!pressed.isTap && event.timeStamp - pressed.first.time > PINCH_GRACE_MS);
  pane.element.setPointerCapture(id);
  if (fingers.size > 1) return;
  const [tool, first] = [toolFor(event), sample(pane, event)];
  if (tool !== "hand") stopReplay();
  pressed = { id, type, first, isTap: true, gesture: tools[tool](pane, first) };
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
  if (fingers.has(event.pointerId)) {
    if (fingers.size > 1) pinch(event.pointerId, place(pane, event));
    else fingers.set(event.pointerId, place(pane, event));
  }
  if (pressed?.id !== event.pointerId) return;
  const coalesced = event.getCoalescedEvents?.();
  for (const each of coalesced?.length ? coalesced : [event]) {
    const next = sample(pane, each);
    pressed.isTap &&=
      Math.hypot(next.at[0] - pressed.first.at[0], next.at[1] - pressed.first.at[1]) <= TAP_PIXELS[pressed.type];
    pressed.gesture.move(next);
  }
}

function up(event) {
  fingers.delete(event.pointerId);
  // The system cancels a touch that it takes for a palm. A pen's ink is kept whatever happens.
  if (pressed?.id === event.pointerId) release(event.type === "pointerup" || event.pointerType !== "touch");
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
  pane.element.onpointerup = pane.element.onpointercancel = up;
  pane.element.oncontextmenu = (event) => event.preventDefault();
  pane.element.addEventListener("wheel", (event) => wheel(pane, event), { passive: false });
}
