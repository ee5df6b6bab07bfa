// The part of the page on screen: the point at the middle of every pane, and pixels per unit.
import { boxOf, clamp, union } from "./geometry.js";
import { PEN_PIXELS, sheet } from "./sheet.js";
import { signal } from "./signal.js";

const MARGIN = 0.04; // of the room, around a fitted page
const LARGEST_FIT = 1.5; // of the natural zoom

export const viewMoved = signal();

export const camera = {
  x: 0,
  y: 0,
  zoom: 1,
  size: [1, 1], // of a pane, in pixels
  room: [0, 0, 1, 1], // the part of it that is clear of the controls

  /** The zoom at which the page's pen is as wide as usual. */
  get natural() {
    return PEN_PIXELS / sheet.pen;
  },

  toPage([left, top]) {
    return [this.x + (left - this.size[0] / 2) / this.zoom, this.y + (top - this.size[1] / 2) / this.zoom];
  },

  toScreen([x, y]) {
    return [(x - this.x) * this.zoom + this.size[0] / 2, (y - this.y) * this.zoom + this.size[1] / 2];
  },

  boxToPage(box) {
    return [...this.toPage(box), ...this.toPage(box.slice(2))];
  },

  boxToScreen(box) {
    return [...this.toScreen(box), ...this.toScreen(box.slice(2))];
  },

  moveTo({ x, y, zoom }) {
    Object.assign(this, { x, y, zoom });
    viewMoved();
  },

  /** Zooms by `factor`, and brings what lay at `from` on screen to `to`. */
  slide(from, to, factor = 1) {
    const [x, y] = this.toPage(from);
    const zoom = clamp(this.zoom * factor, Math.min(this.zoom, this.natural / 20), this.natural * 20);
    this.moveTo({ x: x - (to[0] - this.size[0] / 2) / zoom, y: y - (to[1] - this.size[1] / 2) / zoom, zoom });
  },

  zoomBy(factor) {
    const middle = this.size.map((length) => length / 2);
    this.slide(middle, middle, factor);
  },

  /** Shows all that is on the page. */
  fit() {
    const [width, height] = this.size;
    const boxes = [...sheet.all.map(({ ink }) => boxOf(ink)), ...sheet.insets.map(({ box }) => box)];
    if (!boxes.length) return this.moveTo({ x: width / 2, y: height / 2, zoom: this.natural });
    const [left, top, right, bottom] = this.room;
    const [dx, dy] = [MARGIN * (right - left), MARGIN * (bottom - top)];
    this.bring(union(boxes), [left + dx, top + dy, right - dx, bottom - dy], LARGEST_FIT * this.natural);
  },

  /** Brings a box of the page to the middle of an area of the screen, as large as fits, up to the zoom `most`. */
  bring([x0, y0, x1, y1], [left, top, right, bottom], most = this.zoom) {
    const zoom = Math.min((right - left) / (x1 - x0), (bottom - top) / (y1 - y0), most);
    const offset = [left + right - this.size[0], top + bottom - this.size[1]];
    this.moveTo({ x: (x0 + x1 - offset[0] / zoom) / 2, y: (y0 + y1 - offset[1] / zoom) / 2, zoom });
  },
};
