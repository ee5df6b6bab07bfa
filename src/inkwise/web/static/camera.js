// The part of the page on screen: the point at the middle of every pane, and pixels per unit.
import { boxAround, clamp } from "./geometry.js";
import { PEN_PIXELS, sheet } from "./sheet.js";
import { signal } from "./signal.js";

const MARGIN = { x: 32, y: 96 }; // pixels that a fitted page leaves for the controls, if it has room
const [LEGIBLE, LARGEST_FIT] = [0.4, 1.5]; // of the natural zoom

export const viewMoved = signal();

export const camera = {
  x: 0,
  y: 0,
  zoom: 1,
  size: [1, 1], // of a pane, in pixels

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

  /** Shows all the ink. Where that would be too small to read, `legibly` shows the top of a long page instead. */
  fit({ legibly = false } = {}) {
    const [width, height] = this.size;
    if (!sheet.strokes.size) return this.moveTo({ x: width / 2, y: height / 2, zoom: this.natural });
    const [x0, y0, x1, y1] = boxAround(sheet.all);
    const room = [Math.max(width - 2 * MARGIN.x, 0.8 * width), Math.max(height - 2 * MARGIN.y, 0.7 * height)];
    const byHeight = Math.max(room[1] / (y1 - y0), legibly ? LEGIBLE * this.natural : 0);
    const zoom = Math.min(room[0] / (x1 - x0), byHeight, LARGEST_FIT * this.natural);
    this.moveTo({ x: (x0 + x1) / 2, y: Math.min((y0 + y1) / 2, y0 + room[1] / 2 / zoom), zoom });
  },
};
