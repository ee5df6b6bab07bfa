// Ink is a stroke of the page format, {x: [], y: [], ...}, and is never changed once made. A box is [x0, y0, x1, y1].

/** Remembers a function's result for as long as its argument lives. */
export function memo(compute) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const extent = ([x0, y0, x1, y1]) => Math.max(x1 - x0, y1 - y0);
export const grow = ([x0, y0, x1, y1], by) => [x0 - by, y0 - by, x1 + by, y1 + by];
export const meets = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
export const holds = (box, [x, y]) => meets(box, [x, y, x, y]);
export const inkOf = (points) => ({ x: points.map(([x]) => x), y: points.map(([, y]) => y) });
export const moved = (ink, [dx, dy]) => ({ ...ink, x: ink.x.map((x) => x + dx), y: ink.y.map((y) => y + dy) });

export const overlap = (a, b) =>
  meets(a, b) ? (Math.min(a[2], b[2]) - Math.max(a[0], b[0])) * (Math.min(a[3], b[3]) - Math.max(a[1], b[1])) : 0;

export function union(boxes) {
  let [x0, y0, x1, y1] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    [x0, y0] = [Math.min(x0, box[0]), Math.min(y0, box[1])];
    [x1, y1] = [Math.max(x1, box[2]), Math.max(y1, box[3])];
  }
  return [x0, y0, x1, y1];
}

export const boxOf = memo(({ x, y }) => union(x.map((_, i) => [x[i], y[i], x[i], y[i]])));
export const boxAround = (strokes) => union(strokes.map(({ ink }) => boxOf(ink)));

/** From a point to the ink's centre line; Infinity where its box is more than `reach` away. */
export function distance(ink, [px, py], reach) {
  if (!holds(grow(boxOf(ink), reach), [px, py])) return Infinity;
  const { x, y } = ink;
  return x.reduce((least, _, i) => {
    const [dx, dy] = i ? [x[i - 1] - x[i], y[i - 1] - y[i]] : [0, 0];
    const along = clamp(((px - x[i]) * dx + (py - y[i]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
    return Math.min(least, Math.hypot(x[i] + along * dx - px, y[i] + along * dy - py));
  }, Infinity);
}

/** The share of the ink's points that lie inside the loop. */
export function shareInside(loop, ink) {
  const { x, y } = loop;
  const inside = (px, py) =>
    x.reduce((odd, _, i) => {
      const [x0, y0] = [x.at(i - 1), y.at(i - 1)];
      return odd !== (y[i] > py !== y0 > py && px < x[i] + ((x0 - x[i]) * (py - y[i])) / (y0 - y[i]));
    }, false);
  return meets(boxOf(loop), boxOf(ink)) ? ink.x.filter((px, i) => inside(px, ink.y[i])).length / ink.x.length : 0;
}
