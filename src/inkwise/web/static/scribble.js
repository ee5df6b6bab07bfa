// Tells a stroke that scratches ink out from writing, from shading and from a ring that is drawn several times.
import { boxOf, inkOf, meets, shareInside } from "./geometry.js";

const PASSES = 6; // to and fro
const SWING = 0.5; // of the stroke's extent in that direction, for a pass to count
const DIRECTIONS = 12;
const CROSSINGS = 6; // with the ink under it
const COVERED = { writing: 0.4, drawing: 0.8 }; // shading leaves most of a shape's outline outside

const pointsOf = ({ x, y }) => x.map((_, i) => [x[i], y[i]]);
const turn = ([ax, ay], [bx, by], [cx, cy]) => (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
const areaOf = (points) => Math.abs(points.reduce((sum, b, i) => sum + turn(points[0], points.at(i - 1), b), 0)) / 2;

function passesAlong(points, angle) {
  const values = points.map(([x, y]) => x * Math.cos(angle) + y * Math.sin(angle));
  const swing = SWING * (values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b)));
  let [passes, heading, low, high] = [0, 0, Infinity, -Infinity];
  for (const value of values) {
    [low, high] = [Math.min(low, value), Math.max(high, value)];
    const next = (heading <= 0 && value - low > swing) - (heading >= 0 && high - value > swing);
    if (next) [passes, heading, low, high] = [passes + 1, next, value, value];
  }
  return passes;
}

function convexHull(points) {
  const half = (sorted) => {
    const chain = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(1);
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.toReversed())];
}

function crossings(one, other) {
  const parts = (a, b, c, d) => turn(a, b, c) > 0 !== turn(a, b, d) > 0;
  let count = 0;
  for (let i = 1; i < one.length; i++)
    for (let j = 1; j < other.length; j++)
      count += parts(one[i - 1], one[i], other[j - 1], other[j]) && parts(other[j - 1], other[j], one[i - 1], one[i]);
  return count;
}

/**
 * Those of the strokes that the ink scratches out, which as a rule is none: letters, and whole objects.
 * `wordOf` and `objectOf` give all the strokes of a stroke's word or object, if it is in one.
 */
export function scratchedBy(ink, strokes, { wordOf, objectOf }) {
  const [points, box] = [pointsOf(ink), boxOf(ink)];
  const passes = Array.from({ length: DIRECTIONS }, (_, step) => passesAlong(points, (step * Math.PI) / DIRECTIONS));
  if (Math.max(...passes) < PASSES) return [];
  const hull = convexHull(points);
  if (areaOf(points) > areaOf(hull)) return []; // it goes round and round
  const outline = inkOf(hull);
  const cover = (group) => shareInside(outline, inkOf(group.flatMap((stroke) => pointsOf(stroke.ink))));
  // The dots and bars of its letters go with them.
  const isInLine = (stroke) => boxOf(stroke.ink)[0] >= box[0] && boxOf(stroke.ink)[2] <= box[2];
  const taken = new Set();
  for (const stroke of strokes.filter((each) => meets(boxOf(each.ink), box) && cover([each]) >= COVERED.writing)) {
    if (taken.has(stroke)) continue;
    const [word, object = [stroke]] = [wordOf(stroke), objectOf(stroke)];
    const gone = word ? [stroke, ...word.filter(isInLine)] : cover(object) >= COVERED.drawing ? object : [];
    for (const each of gone) taken.add(each);
  }
  const crossed = [...taken].reduce((sum, stroke) => sum + crossings(points, pointsOf(stroke.ink)), 0);
  return crossed >= CROSSINGS ? [...taken] : [];
}
