// One page of ink, with its undo history.
//
// A stroke is {key, ink, said}, where `said` holds the user's corrections. Every edit is a patch,
// {put: [strokes], drop: [keys]}, and the same patches feed undo, the store and the service.
import { signal } from "./signal.js";

export const PEN_PIXELS = 2.5; // the pen's width at 100%
export const shown = signal(); // another sheet is on screen
export const edited = signal(); // ([[stroke before, stroke after]]) on the sheet on screen

const tab = Math.random().toString(36).slice(2, 9);
let serial = 0;
export const newKey = () => `${tab}${(serial++).toString(36)}`;

export class Sheet {
  strokes = new Map();
  past = [];
  future = [];

  /** `pen` is the pen's width in the page's units. `keep` is given every patch that the user makes. */
  constructor({ pen = PEN_PIXELS, fields = {} } = {}, keep = () => {}) {
    Object.assign(this, { pen, fields, keep });
  }

  get all() {
    return [...this.strokes.values()];
  }

  /** The strokes with these keys, less any that are gone. */
  pick(keys) {
    return [...keys].map((key) => this.strokes.get(key)).filter(Boolean);
  }

  /** Applies a patch as one step of the history, or as more of the last step. */
  edit(patch, { continues = false } = {}) {
    if (!patch.put?.length && !patch.drop?.length) return;
    if (!continues) this.past.push([]);
    this.future = [];
    this.keep(patch);
    this.past.at(-1).push(this.apply(patch));
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Changes the strokes and nothing else. Returns the patch that takes it back. */
  apply({ put = [], drop = [] }) {
    const changes = this.pick(drop).map((stroke) => [stroke, undefined]);
    for (const stroke of put) changes.push([this.strokes.get(stroke.key), stroke]);
    for (const key of drop) this.strokes.delete(key);
    for (const stroke of put) this.strokes.set(stroke.key, stroke);
    if (this === sheet) edited(changes);
    return {
      put: changes.map(([before]) => before).filter(Boolean),
      drop: changes.filter(([before]) => !before).map(([, after]) => after.key),
    };
  }

  #travel(from, to) {
    const step = from.pop()?.toReversed();
    step?.forEach(this.keep);
    if (step) to.push(step.map((patch) => this.apply(patch)));
  }
}

export let sheet = new Sheet();

export function show(next) {
  sheet = next;
  shown();
}
