// Turns ink into pixels.
import { camera } from "./camera.js";
import { clamp, median, memo } from "./geometry.js";
import { onPaper } from "./paper.js";
import { sheet } from "./sheet.js";

export const HEAVIEST = 1.75; // times a stroke's width, at full pressure
const THINNEST_PIXELS = 1.1;
const WEIGHT_STEPS = 10;

export const widthOf = (ink) => ink.width || sheet.pen;

/**
 * The ink as runs of even weight, with corners rounded just enough to hide the sampling.
 * Points count from the first one, because a canvas keeps only single precision.
 */
export function trace(ink) {
  const point = (i) => [ink.x[i] - ink.x[0], ink.y[i] - ink.y[0]];
  const [last, rounding] = [ink.x.length - 1, ink.shape ? 0 : 2 * widthOf(ink)];
  const towards = (i, j) => {
    const [[x0, y0], [x1, y1]] = [point(i), point(clamp(j, 0, last))];
    const share = Math.min(0.5, rounding / Math.hypot(x1 - x0, y1 - y0) || 0);
    return [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
  };
  const usual = ink.pressure && median(ink.pressure);
  const runs = [];
  let at = [-widthOf(ink) / 1000, 0]; // so that a dot has a length, and shows
  for (let i = 0; i <= last; i++) {
    const weight = usual
      ? Math.round(WEIGHT_STEPS * clamp(0.35 + 1.3 * ink.pressure[i], 0.5, HEAVIEST)) / WEIGHT_STEPS
      : 1;
    if (weight !== runs.at(-1)?.weight) {
      runs.push({ weight, path: new Path2D() });
      runs.at(-1).path.moveTo(...at);
    }
    at = towards(i, i + 1);
    runs.at(-1).path.lineTo(...towards(i, i - 1));
    runs.at(-1).path.quadraticCurveTo(...point(i), ...at);
  }
  return runs;
}

const traced = memo(trace);

/** `shift` is in the page's units and `halo` in pixels. Ink that is still growing brings its own `runs`. */
export function paint(context, ink, colour, { shift = [0, 0], halo = 0, runs = traced(ink) } = {}) {
  const [left, top] = camera.toScreen([ink.x[0] + shift[0], ink.y[0] + shift[1]]);
  const scale = camera.zoom * devicePixelRatio;
  context.setTransform(scale, 0, 0, scale, left * devicePixelRatio, top * devicePixelRatio);
  context.strokeStyle = halo ? colour : onPaper(colour);
  for (const { weight, path } of runs) {
    context.lineWidth = Math.max(weight * widthOf(ink), THINNEST_PIXELS / camera.zoom) + halo / camera.zoom;
    context.stroke(path);
  }
}

/** Makes the context draw in screen pixels, and clears `box` or else all of it. */
export function wipe(context, [x0, y0, x1, y1] = [0, 0, ...camera.size]) {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(x0, y0, x1 - x0, y1 - y0);
  context.lineCap = context.lineJoin = "round";
}

/** Outlines a box that is given in screen pixels. */
export function frame(context, [x0, y0, x1, y1], { colour, fill, dash = [], radius = 5, width = 1 }) {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.beginPath();
  context.roundRect(x0, y0, x1 - x0, y1 - y0, radius);
  Object.assign(context, { fillStyle: fill, strokeStyle: colour, lineWidth: width });
  if (fill) context.fill();
  context.setLineDash(dash);
  context.stroke();
  context.setLineDash([]);
}
