// One page of ink, with its undo history.
//
// A stroke is {key, order, ink, said}, where `order` is its place in the drawing order and `said` holds the user's
// corrections. Every edit is a patch, {put: [strokes], drop: [keys]}, and the same patches feed the store and the
// other tabs.
import { signal } from "./signal.js";

export const PEN_PIXELS = 2.5; // the pen's width at 100%
export const shown = signal(); // another sheet is on screen
export const edited = signal(); // ([[stroke before, stroke after]]) on the sheet on screen

const tab = `k${Math.random().toString(36).slice(2, 9)}`;
let serial = 0;
export const newKey = () => `${tab}${(serial++).toString(36)}`;

const byOrder = (a, b) => a.order - b.order || (a.key < b.key ? -1 : 1);

export class Sheet {
  strokes = new Map(); // in drawing order
  past = []; // a step maps the key of each stroke that it changed to [before, after]
  future = [];
  colours = new Map(); // of its objects, by the key of their first stroke
  contents = null; // what a search can find on it, once that is known
  #nextOrder = 0;

  /**
   * `pen` is the pen's width in the page's units, and `fields` are the page's own, such as its size and paper.
   * `id` names it in the store, and `keep` is given every patch that the user makes.
   */
  constructor({ pen = PEN_PIXELS, fields = {}, insets = [] } = {}, id = null, keep = () => {}) {
    Object.assign(this, { pen, fields, insets, id, keep });
  }

  get all() {
    return [...this.strokes.values()];
  }

  /** The strokes with these keys, less any that are gone. */
  pick(keys) {
    return [...keys].map((key) => this.strokes.get(key)).filter(Boolean);
  }

  /** Applies a patch as one step of the history, or as more of the last step. */
  edit({ put = [], drop = [] }, { continues = false } = {}) {
    if (!put.length && !drop.length) return;
    if (!continues) this.past.push(new Map());
    this.future = [];
    const placed = put.map((stroke, index) => ({ order: this.#nextOrder + index, ...stroke }));
    this.#record({ put: placed, drop }, this.past.at(-1));
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** Changes the strokes and nothing else. */
  apply({ put = [], drop = [] }) {
    const changes = this.pick(drop).map((stroke) => [stroke, undefined]);
    for (const key of drop) this.strokes.delete(key);
    let inOrder = true;
    for (const stroke of put) {
      const before = this.strokes.get(stroke.key);
      changes.push([before, stroke]);
      inOrder &&= Boolean(before) || stroke.order >= this.#nextOrder;
      this.#nextOrder = Math.max(this.#nextOrder, stroke.order + 1);
      this.strokes.set(stroke.key, stroke);
    }
    if (!inOrder) this.strokes = new Map(this.all.sort(byOrder).map((stroke) => [stroke.key, stroke]));
    this.contents = null;
    if (this === sheet) edited(changes);
  }

  #record(patch, step) {
    const note = (key, after) => step.set(key, [step.has(key) ? step.get(key)[0] : this.strokes.get(key), after]);
    for (const key of patch.drop) note(key, undefined);
    for (const stroke of patch.put) note(stroke.key, stroke);
    this.keep(patch);
    this.apply(patch);
  }

  #travel(from, to) {
    if (!from.length) return;
    // A stroke that is no longer as this step left it was changed by another tab, whose edit stands.
    const own = [...from.pop()].filter(([key, [, after]]) => this.strokes.get(key) === after);
    const put = own.map(([, [before]]) => before).filter(Boolean);
    const drop = own.filter(([, [before, after]]) => after && !before).map(([key]) => key);
    to.push(new Map());
    this.#record({ put, drop }, to.at(-1));
  }
}

export let sheet = new Sheet();

export function show(next) {
  sheet = next;
  shown();
}
