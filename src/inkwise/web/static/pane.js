// One view of the sheet, in three layers: the ink, the labels and selection, and whatever the pointer is doing.
import { camera } from "./camera.js";
import { boxAround, boxOf, distance, grow, meets } from "./geometry.js";
import { drawLabels } from "./labels.js";
import { link } from "./link.js";
import { mirror } from "./mirror.js";
import { HEAVIEST, frame, paint, widthOf, wipe } from "./paint.js";
import { drawInsets, isDark } from "./paper.js";
import { selection } from "./selection.js";
import { sheet } from "./sheet.js";

export const ACCENT = "#4c6ef5";
const SELECTED = { colour: ACCENT, width: 1.5, radius: 8 };
const HALO = { colour: "#c9d4ff", onDark: "#364a94", pixels: 9 };

/** All that a stroke may cover, in the page's units. */
export const coverOf = ({ ink }) => grow(boxOf(ink), HEAVIEST * widthOf(ink));

export class Pane {
  constructor(element) {
    this.element = element;
    this.only = element.dataset.only;
    [this.ink, this.labels, this.wet] = [...element.querySelectorAll("canvas")].map((canvas) =>
      canvas.getContext("2d"),
    );
  }

  resize() {
    for (const { canvas } of [this.ink, this.labels, this.wet]) {
      [canvas.width, canvas.height] = camera.size.map((length) =>
        this.element.hidden ? 0 : Math.ceil(length * devicePixelRatio),
      );
      [canvas.style.width, canvas.style.height] = [canvas.width, canvas.height].map(
        (dots) => `${dots / devicePixelRatio}px`,
      );
    }
  }

  /** A stroke shows everywhere until its kind is known. */
  shows({ key }) {
    return !this.only || this.only === (mirror.kinds.get(key) ?? this.only);
  }

  get strokes() {
    return this.only ? sheet.all.filter((stroke) => this.shows(stroke)) : sheet.all;
  }

  /** The strokes whose edge is within `pixels` of a point of the page, the nearest first. */
  strokesNear(point, pixels) {
    const gap = ({ ink }) => distance(ink, point, pixels / camera.zoom + widthOf(ink)) - widthOf(ink) / 2;
    return this.strokes.filter((stroke) => gap(stroke) <= pixels / camera.zoom).sort((a, b) => gap(a) - gap(b));
  }

  /** Repaints the ink within a box of the screen, but for the `lifted` keys. */
  drawInk(box, lifted) {
    const { ink: context } = this;
    // Whole device pixels, or the edge of the patch would show.
    const patch = box.map((edge) => Math.round(edge * devicePixelRatio) / devicePixelRatio);
    const area = camera.boxToPage(grow(patch, HALO.pixels));
    const strokes = this.strokes.filter((stroke) => meets(coverOf(stroke), area) && !lifted.has(stroke.key));
    context.save();
    wipe(context, patch);
    context.beginPath();
    context.rect(patch[0], patch[1], patch[2] - patch[0], patch[3] - patch[1]);
    context.clip();
    if (!this.only) drawInsets(context, area);
    for (const { key, ink } of strokes)
      if (selection.keys.has(key)) paint(context, ink, isDark() ? HALO.onDark : HALO.colour, { halo: HALO.pixels });
    for (const { key, ink } of strokes) paint(context, ink, mirror.colour(key));
    context.restore();
    context.canvas.style.transform = "";
  }

  drawWet(draw) {
    wipe(this.wet);
    draw?.(this);
  }

  drawLabels(lifted) {
    wipe(this.labels);
    const framed = selection.picking ? sheet.pick(selection.picking.group.strokes) : selection.strokes;
    const visible = framed.filter((stroke) => this.shows(stroke) && !lifted.has(stroke.key));
    if (visible.length) frame(this.labels, grow(camera.boxToScreen(boxAround(visible)), 10), SELECTED);
    if (link.state !== "offline") drawLabels(this.labels, this.only);
  }
}
