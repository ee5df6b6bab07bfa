// The panes on screen, and what to repaint in the next frame.
import { camera, viewMoved } from "./camera.js";
import { $, $$ } from "./dom.js";
import { clamp, grow, union } from "./geometry.js";
import { linkChanged } from "./link.js";
import { analysed } from "./mirror.js";
import { Pane, coverOf } from "./pane.js";
import { picturesLoaded } from "./paper.js";
import { preferred } from "./preferences.js";
import { selected, selection } from "./selection.js";
import { edited, sheet, shown } from "./sheet.js";
import { signal } from "./signal.js";

const SLOW_PAINT_MS = 12;
const REST_MS = 120;
const REPLY_MS = 60;
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];

export const viewChanged = signal();
export const panes = $$(".pane").map((element) => new Pane(element));
export const visiblePanes = () => panes.filter(({ element }) => !element.hidden);

let scheduled = false;
let dirty = []; // boxes of the page
let labelsDirty = false;
let wet = null; // draws what the pointer is doing
let wetDirty = false;
let lifted = new Set(); // keys that the wet layer shows in place of the ink layer
let painted = { ms: 0 }; // the view at the last full paint, and how long that took
let restTimer = null;

function schedule() {
  if (!scheduled) requestAnimationFrame(render);
  scheduled = true;
}

/** At pen-up the wet layer already shows the stroke, so the frame can wait to bring its colour too. */
const scheduleWithReply = () => setTimeout(schedule, REPLY_MS);

function render() {
  scheduled = false;
  const began = performance.now();
  const inView = (edge, i) => clamp(edge, 0, camera.size[i % 2] + 1);
  const patch = dirty.length && !restTimer && grow(camera.boxToScreen(union(dirty)), 8).map(inView);
  for (const pane of visiblePanes()) {
    if (patch) pane.drawInk(patch, lifted);
    if (labelsDirty) pane.drawLabels(lifted);
    if (wetDirty) pane.drawWet(wet);
  }
  const paintedAll = patch && union(dirty)[0] === -Infinity;
  if (paintedAll) painted = { corner: camera.toPage([0, 0]), zoom: camera.zoom, ms: performance.now() - began };
  if (patch) dirty = [];
  labelsDirty = wetDirty = false;
}

export function repaint(boxes = [], when = schedule) {
  if (boxes.length) dirty.push(union(boxes));
  labelsDirty = true;
  when();
}

function repaintAll() {
  clearTimeout(restTimer);
  restTimer = null;
  wetDirty = true;
  repaint([EVERYWHERE]);
}

const repaintKeys = (keys) => repaint(sheet.pick(keys).map(coverOf));

/** `draw(pane)` paints the wet layer until it is replaced; null clears it. */
export function showWet(draw) {
  [wet, wetDirty] = [draw, true];
  (draw ? schedule : scheduleWithReply)();
}

export function lift(keys) {
  repaintKeys([...lifted, ...keys]);
  lifted = new Set(keys);
}

/** While the view moves over a heavy page, the last picture is stretched, and repainted once it rests. */
function followView() {
  if (painted.ms < SLOW_PAINT_MS) return repaintAll();
  const [left, top] = camera.toScreen(painted.corner);
  for (const { ink } of panes)
    ink.canvas.style.transform = `translate(${left}px, ${top}px) scale(${camera.zoom / painted.zoom})`;
  clearTimeout(restTimer);
  restTimer = setTimeout(repaintAll, REST_MS);
  wetDirty = true;
  repaint();
}

function measure() {
  const { top, width, height } = visiblePanes()[0].element.getBoundingClientRect();
  const [above, below] = [$("#overlays").getBoundingClientRect().bottom, $("footer").getBoundingClientRect().top];
  const clearance = (covered) => clamp(covered, 0, height / 4);
  camera.size = [width, height];
  camera.room = [0, clearance(above - top), width, height - clearance(top + height - below)];
  for (const pane of panes) pane.resize();
  repaintAll();
  render(); // a resized canvas is blank
}

/** "all", "text", "drawing", "split" or "markdown". */
export function setView(view) {
  const [before, ink] = [camera.size, view === "markdown" ? "all" : view];
  for (const { element, only = "all" } of panes) element.hidden = ink !== "split" && ink !== only;
  $("#stage").dataset.view = view;
  $("#markdown").hidden = view !== "markdown";
  selection.set([]);
  measure();
  if (String(camera.size) !== String(before)) camera.fit();
  viewChanged();
}

function watchDensity() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchDensity, { once: true });
  measure();
}

let highlighted = [];
selected.on(() => {
  repaintKeys([...highlighted, ...selection.keys]);
  highlighted = [...selection.keys];
});
edited.on((changes) => {
  const onlyAdds = changes.every(([before]) => !before);
  repaint(changes.flat().filter(Boolean).map(coverOf), onlyAdds ? scheduleWithReply : schedule);
});
analysed.on(repaintKeys);
linkChanged.on(repaint);
preferred.on(repaint);
picturesLoaded.on(repaintAll);
viewMoved.on(followView);
shown.on(() => {
  painted = { ms: 0 };
  repaintAll();
});
new ResizeObserver(measure).observe($("#stage"));
watchDensity();
