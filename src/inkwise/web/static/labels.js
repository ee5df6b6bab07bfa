// Draws the outlines of groups, and each object's name where it covers the least.
import { camera } from "./camera.js";
import { percent } from "./dom.js";
import { clamp, extent, grow, meets, overlap } from "./geometry.js";
import { mirror } from "./mirror.js";
import { frame } from "./paint.js";

const OUTLINES = {
  word: { kind: "text", pad: 3, colour: "#1f4fd866", fill: "#1f4fd80d" },
  line: { kind: "text", pad: 7, colour: "#1f4fd880", radius: 8 },
  figure: { kind: "drawing", pad: 14, colour: "#7b8294", dash: [6, 5], radius: 14 },
};
const LABEL = { height: 20, pad: 7, font: 12, most: 120, smallestObject: 16 };
const FONT = getComputedStyle(document.body).fontFamily;

export const overlays = new Set(["name", "word"]);

function caption({ name, confidence, alternatives }, inFull) {
  const guess = name ?? `${alternatives[0]?.[0] ?? ""}?`;
  return inFull && confidence ? `${guess} ${percent(confidence)}` : guess;
}

const onScreen = (level) =>
  mirror
    .ofType(level)
    .map((group) => ({ group, box: camera.boxToScreen(group.box) }))
    .filter(({ box }) => meets(box, [0, 0, ...camera.size]));

/** Where a label of this size might go, the best place first. */
function places({ group, box }, [width, height]) {
  const path = group.category === "connector" && group.geometry?.points;
  const middle = path && [0, 1].map((axis) => (path[(path.length - 1) >> 1][axis] + path[path.length >> 1][axis]) / 2);
  const [x0, y0, x1, y1] = grow(middle ? camera.boxToScreen([...middle, ...middle]) : box, height / 4);
  const [left, top] = [(x0 + x1 - width) / 2, (y0 + y1 - height) / 2];
  const overAndUnder = [
    [left, y0 - height],
    [left, y1],
  ];
  const beside = [
    [x1, top],
    [x0 - width, top],
  ];
  const upright = middle && box[3] - box[1] > box[2] - box[0];
  const corners = upright ? [...beside, ...overAndUnder] : [...overAndUnder, ...beside];
  return corners.map(([x, y]) => [x, y, x + width, y + height]);
}

function drawNames(context, words) {
  const objects = onScreen("object").sort((a, b) => extent(b.box) - extent(a.box));
  const named = objects.filter(({ box }) => extent(box) >= LABEL.smallestObject).slice(0, LABEL.most);
  const inked = [...words, ...named].map(({ box }) => box);
  const scale = clamp(0.5 + camera.zoom / camera.natural, 0.75, 1);
  const [height, pad] = [LABEL.height * scale, LABEL.pad * scale];
  const taken = [];
  context.font = `600 ${LABEL.font * scale}px ${FONT}`;
  context.textBaseline = "middle";
  for (const object of named) {
    const { colour, name } = object.group;
    const text = caption(object.group, scale > 0.85);
    const covered = (place) => inked.reduce((sum, box) => (box === object.box ? sum : sum + overlap(place, box)), 0);
    const free = places(object, [context.measureText(text).width + 2 * pad, height])
      .filter((place) => !taken.some((other) => meets(place, other)))
      .map((place) => ({ place, cost: covered(place) - 2 * overlap(place, [0, 0, ...camera.size]) }));
    const place = free.sort((a, b) => Math.round(a.cost - b.cost))[0]?.place;
    if (!place) continue;
    taken.push(place);
    frame(context, place, { colour, fill: name ? colour : "#fff", radius: height / 2 });
    context.fillStyle = name ? "#fff" : colour;
    context.fillText(text, place[0] + pad, place[1] + height / 2 + 0.5);
  }
}

/** `only` is the kind that the pane shows, if it shows just one. */
export function drawLabels(context, only) {
  for (const [level, style] of Object.entries(OUTLINES)) {
    if (!overlays.has(level) || (only && only !== style.kind)) continue;
    for (const { box } of onScreen(level)) frame(context, grow(box, style.pad), style);
  }
  if (overlays.has("name") && only !== "text") drawNames(context, only ? [] : onScreen("word"));
}
