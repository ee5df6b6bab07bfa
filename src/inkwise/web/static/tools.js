// What each tool does with one press. A gesture starts at a sample {at (screen), point (page), pressure, time},
// and is {move(sample), end(isTap), cancel()}.
import { camera } from "./camera.js";
import { boxAround, grow, holds, inkOf, moved, shareInside } from "./geometry.js";
import { mirror } from "./mirror.js";
import { frame, paint, trace } from "./paint.js";
import { ACCENT } from "./pane.js";
import { scratchOut } from "./scratch.js";
import { selection } from "./selection.js";
import { newKey, sheet } from "./sheet.js";
import { Hold } from "./snap.js";
import { lift, showWet } from "./stage.js";

const REACH = { onInk: 3, tap: 12, eraser: 9 }; // pixels
const WRITING_PAUSE_MS = 1000;
const SWIPE_PIXELS = 30; // a hand that rests creeps less than this

let lastInked = -Infinity;

export const showGrowing = (...inks) =>
  showWet(({ wet }) => inks.forEach((ink) => paint(wet, ink, mirror.colour(), { runs: trace(ink) })));

function tapAt(pane, { point, adding }) {
  const [nearest] = pane.strokesNear(point, REACH.tap);
  if (nearest) selection.tap(nearest.key, adding);
  else if (!adding && !selection.picking) selection.set([]);
}

function write(pane, first) {
  const ink = { x: [], y: [], t: [], ...(first.pressure !== undefined && { pressure: [] }), width: sheet.pen };
  const precision = 10 ** Math.ceil(Math.log10(20 * camera.zoom));
  // A dot on existing ink would not show, so there a tap selects, unless the user is busy writing.
  const onInk = first.time - lastInked > WRITING_PAUSE_MS && pane.strokesNear(first.point, REACH.onInk).length;
  const tapSelects = onInk || selection.keys.size;
  const hold = new Hold(ink, (clean) => showGrowing(...clean));
  const move = ({ at, point, pressure, time }) => {
    hold.move(at);
    const [x, y] = point.map((value) => Math.round(value * precision) / precision);
    if (x === ink.x.at(-1) && y === ink.y.at(-1)) return;
    ink.x.push(x);
    ink.y.push(y);
    ink.t.push(Math.round(performance.timeOrigin + time));
    ink.pressure?.push(Math.round(1000 * pressure) / 1000);
    if (!hold.isPreviewed) showGrowing(ink);
  };
  const end = (isTap) => {
    if (isTap) hold.cancel();
    if (isTap && tapSelects) return tapAt(pane, first);
    if (selection.keys.size) selection.set([]);
    lastInked = performance.now();
    const stroke = { key: newKey(), ink };
    if (scratchOut(stroke, pane.strokes)) return hold.cancel();
    sheet.edit({ put: [stroke] });
    hold.end(stroke.key);
  };
  move(first);
  return { move, end, cancel: () => hold.cancel() };
}

function eraser(pane, first) {
  let [last, continues] = [first, false];
  const move = (sample) => {
    const steps = Math.ceil(Math.hypot(sample.at[0] - last.at[0], sample.at[1] - last.at[1]) / REACH.eraser) || 1;
    const along = (_, step) => sample.point.map((value, axis) => value + ((last.point[axis] - value) * step) / steps);
    const hit = Array.from({ length: steps }, along).flatMap((point) => pane.strokesNear(point, REACH.eraser));
    sheet.edit({ drop: [...new Set(hit.map(({ key }) => key))] }, { continues });
    [last, continues] = [sample, continues || hit.length > 0];
    const tip = grow([...sample.at, ...sample.at], REACH.eraser);
    showWet(({ wet }) => frame(wet, tip, { colour: "#7b8294", fill: "#ffffffb0", radius: REACH.eraser }));
  };
  move(first);
  return { move, end() {}, cancel: () => continues && sheet.undo() };
}

function drag(pane, first) {
  const { strokes, keys } = selection;
  let shift;
  const move = ({ point }) => {
    if (!shift) lift(keys);
    shift = [point[0] - first.point[0], point[1] - first.point[1]];
    showWet((each) => {
      for (const stroke of strokes)
        if (each.shows(stroke)) paint(each.wet, stroke.ink, mirror.colour(stroke.key), { shift });
    });
  };
  const end = (isTap) => {
    lift([]);
    if (isTap) tapAt(pane, first);
    else sheet.edit({ put: sheet.pick(keys).map((stroke) => ({ ...stroke, ink: moved(stroke.ink, shift) })) });
  };
  return { move, end, cancel: () => lift([]) };
}

function lasso(pane, first) {
  const points = [first.point];
  const move = ({ point }) => {
    points.push(point);
    showWet(({ wet }) => {
      wet.beginPath();
      for (const each of points) wet.lineTo(...camera.toScreen(each));
      Object.assign(wet, { fillStyle: `${ACCENT}14`, strokeStyle: ACCENT, lineWidth: 1.5 });
      wet.fill();
      wet.stroke();
    });
  };
  const end = (isTap) => {
    if (isTap) return tapAt(pane, first);
    const loop = inkOf(points);
    const keys = pane.strokes.filter(({ ink }) => shareInside(loop, ink) > 0.5).map(({ key }) => key);
    if (selection.picking) selection.pick(keys);
    else selection.set(first.adding ? [...selection.keys, ...keys] : keys);
  };
  return { move, end };
}

function hand(pane, first) {
  let last = first.at;
  const move = ({ at }) => {
    camera.slide(last, at);
    last = at;
  };
  return { move, end: (isTap) => isTap && tapAt(pane, first) };
}

/** A finger beside a pen: it taps, and pans once it has clearly set off. */
function swipe(pane, first) {
  const { move, end } = hand(pane, first);
  let isMoving = false;
  const follow = (sample) => {
    isMoving ||= Math.hypot(sample.at[0] - first.at[0], sample.at[1] - first.at[1]) > SWIPE_PIXELS;
    if (isMoving) move(sample);
  };
  return selection.picking ? lasso(pane, first) : { move: follow, end };
}

function pen(pane, first) {
  if (selection.picking) return lasso(pane, first);
  const grabs =
    selection.keys.size && pane.strokesNear(first.point, REACH.tap).some(({ key }) => selection.keys.has(key));
  return (grabs ? drag : write)(pane, first);
}

function select(pane, first) {
  const inside = holds(grow(boxAround(selection.strokes), REACH.tap / camera.zoom), first.point);
  return (inside && !first.adding && !selection.picking ? drag : lasso)(pane, first);
}

export const tools = { pen, eraser, select, hand, swipe };
