// Replaces rough shapes and connectors with their clean forms: those selected, or one that the pen holds still on.
import { camera } from "./camera.js";
import { given, tied } from "./corrections.js";
import { boxOf, extent, inkOf, median } from "./geometry.js";
import { request, synced } from "./link.js";
import { preferences } from "./preferences.js";
import { selection } from "./selection.js";
import { newKey, sheet } from "./sheet.js";

const HOLD = { ms: 600, tremor: 6, smallest: 40 }; // pixels; what is smaller may be a letter

const pathsOf = (geometry) =>
  [geometry, ...(geometry.branches ?? [])].flatMap(({ points, head, tail }) => [points, head, tail]).filter(Boolean);

function cleanInk(strokes, geometry) {
  const style = { width: median(strokes.map((ink) => ink.width)), colour: strokes[0].colour, shape: true };
  return pathsOf(geometry).map((points) => ({ ...inkOf(points), ...style }));
}

/** The clean strokes take the rough ones' places. Nothing else is fixed, so more can be drawn onto a clean shape. */
function patchFor(rough, geometry) {
  const inks = cleanInk(rough.map(({ ink }) => ink), geometry);
  const clean = inks.map((ink, index) => ({ ...(rough[index] ?? { key: newKey() }), ink }));
  const put = clean.length > 1 ? tied(clean, "object", given(rough, "object")) : clean;
  return { put, drop: rough.slice(clean.length).map(({ key }) => key) };
}

export const snappable = () => (selection.picking ? [] : selection.groupsAt("object").filter((each) => each?.geometry));

export async function snapSelection() {
  const { keys } = selection;
  await synced(); // or a shape that was just moved would snap to its old place
  if (selection.keys !== keys) return;
  const patches = snappable().map(({ strokes, geometry }) => patchFor(sheet.pick(strokes), geometry));
  sheet.edit({ put: patches.flatMap(({ put }) => put), drop: patches.flatMap(({ drop }) => drop) });
  selection.set([]);
}

/** Watches a stroke that is being drawn, for the pen to hold still. `preview` is given its clean form, as inks. */
export class Hold {
  isPreviewed = false;
  #anchor = [Infinity, Infinity];
  #timer;
  #fitted = null; // a promise of the geometry, while the pen is still

  constructor(ink, preview) {
    Object.assign(this, { ink, preview });
  }

  move(at) {
    if (Math.hypot(at[0] - this.#anchor[0], at[1] - this.#anchor[1]) <= HOLD.tremor) return;
    this.cancel();
    this.#anchor = at;
    if (preferences.holdToSnap) this.#timer = setTimeout(() => this.#fit(), HOLD.ms);
  }

  cancel() {
    clearTimeout(this.#timer);
    [this.#fitted, this.isPreviewed] = [null, false];
  }

  /** Snaps the finished stroke if the pen was held. That is a step of its own, so undo gives the rough stroke. */
  async end(key) {
    const [fitted, stroke] = [this.#fitted, sheet.strokes.get(key)];
    this.cancel();
    const geometry = await fitted;
    if (geometry && sheet.strokes.get(key) === stroke) sheet.edit(patchFor([stroke], geometry));
  }

  async #fit() {
    const ink = { x: [...this.ink.x], y: [...this.ink.y] };
    if (extent(boxOf(ink)) * camera.zoom < HOLD.smallest) return;
    const fitted = request({ type: "fit", strokes: [ink] }).then(({ shape }) => shape?.geometry, () => null);
    this.#fitted = fitted;
    const geometry = await fitted;
    if (!geometry || this.#fitted !== fitted) return;
    this.isPreviewed = true;
    this.preview(cleanInk([this.ink], geometry));
  }
}
