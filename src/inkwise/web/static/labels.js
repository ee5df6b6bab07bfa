// Draws the outlines of groups, what the words say, and each name where it covers the least.
import { camera } from "./camera.js";
import { clamp, extent, grow, meets, overlap } from "./geometry.js";
import { mirror } from "./mirror.js";
import { frame } from "./paint.js";
import { preferences } from "./preferences.js";

const OUTLINES = {
  word: { kind: "text", pad: 3, colour: "#1f4fd866", fill: "#1f4fd80d" },
  line: { kind: "text", pad: 7, colour: "#1f4fd880", radius: 8 },
  figure: { kind: "drawing", pad: 14, colour: "#7b8294", dash: [6, 5], radius: 14 },
};
const CELL = { pad: 4, colour: "#7b829466", fill: "#7b829412", radius: 3 };
const HIT = { pad: 5, colour: "#f5b800", fill: "#ffd43b40" };
const LABEL = { height: 20, pad: 7, font: 12, most: 120, smallestObject: 16, widest: 160 };
const TEXT = { fonts: [9, 12], ofLine: 0.42, smallestLine: 17, colour: "#1d2230", halo: "#fffffff0" };
const WORTH_A_GUESS = 0.3;
const GREY = "#666e80";
const FONT = getComputedStyle(document.body).fontFamily;

/** What a search has found: boxes of the page, and the one of them that it is at. */
export const hits = { boxes: [], current: null };

const shows = (overlay) => preferences.overlays.includes(overlay);

/** What a group's label says, if it is worth one. */
function caption({ type, name, role, rows, columns, alternatives }) {
  if (type === "line") return role === "formula" ? role : undefined;
  if (name === "table" && rows) return `table ${rows} × ${columns}`;
  if (name === "line") return undefined; // anyone can see that, and notes are full of them
  const [guess, share] = alternatives?.[0] ?? [];
  return name ?? (share >= WORTH_A_GUESS ? `${guess}?` : undefined);
}

function shortened(context, text, width) {
  const characters = [...text];
  const fits = Math.floor((characters.length * width) / context.measureText(text).width);
  return fits >= characters.length ? text : `${characters.slice(0, Math.max(fits - 1, 1)).join("")}…`;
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
  if (group.type === "figure") overAndUnder.unshift([x0 + height / 2, y0 - height]);
  const corners = upright ? [...beside, ...overAndUnder] : [...overAndUnder, ...beside];
  const inView = (x) => clamp(x, 2, camera.size[0] - width - 2);
  return corners.map(([x, y]) => [inView(x), y, inView(x) + width, y + height]);
}

/** `groups` are labelled in turn, away from each other and from the boxes of `words` and of objects. */
function drawNames(context, groups, words) {
  const isWorthIt = ({ group, box }) => extent(box) >= LABEL.smallestObject && caption(group);
  const named = groups.filter(isWorthIt).slice(0, LABEL.most);
  const inked = [...words, ...named.filter(({ group }) => group.type === "object")].map(({ box }) => box);
  const scale = clamp(0.5 + camera.zoom / camera.natural, 0.75, 1);
  const [height, pad] = [LABEL.height * scale, LABEL.pad * scale];
  const taken = [];
  context.font = `600 ${LABEL.font * scale}px ${FONT}`;
  for (const each of named) {
    const { colour = GREY, name, role } = each.group;
    const text = shortened(context, caption(each.group), LABEL.widest * scale);
    const covered = (place) => inked.reduce((sum, box) => (box === each.box ? sum : sum + overlap(place, box)), 0);
    const free = places(each, [context.measureText(text).width + 2 * pad, height])
      .filter((place) => !taken.some((other) => meets(place, other)))
      .filter((place) => each.group.category === "connector" || !overlap(place, each.box)) // at the screen's edge
      .map((place) => ({ place, cost: covered(place) - 2 * overlap(place, [0, 0, ...camera.size]) }));
    const place = free.sort((a, b) => Math.round(a.cost - b.cost))[0]?.place;
    if (!place) continue;
    taken.push(place);
    frame(context, place, { colour, fill: name || role ? colour : "#fff", radius: height / 2 });
    context.fillStyle = name || role ? "#fff" : colour;
    context.fillText(text, place[0] + pad, place[1] + height / 2 + 0.5);
  }
}

/** Writes each line's text under it, word by word where its words have theirs. Returns the places that it took. */
function drawText(context) {
  const taken = [];
  Object.assign(context, { fillStyle: TEXT.colour, strokeStyle: TEXT.halo, lineWidth: 3 });
  for (const { group: line, box: lineBox } of onScreen("line")) {
    const height = lineBox[3] - lineBox[1];
    if (!line.text || height < TEXT.smallestLine) continue; // under smaller writing it would hide the next line
    const size = Math.round(clamp(TEXT.ofLine * height, ...TEXT.fonts));
    context.font = `500 ${size}px ${FONT}`;
    const words = mirror.wordsOf(line).filter(({ text }) => text);
    const isByWord = words.map(({ text }) => text).join(" ") === line.text;
    let start = -Infinity;
    for (const { text, box } of isByWord ? words : [line]) {
      const [x0, , x1] = camera.boxToScreen(box);
      const shown = shortened(context, text, Math.max(1.5 * (x1 - x0), LABEL.widest / 2));
      const width = context.measureText(shown).width + 4;
      const [left, top] = [Math.max((x0 + x1 - width) / 2, start), baselineAt(line, box) + 3];
      start = left + width;
      taken.push({ box: [left, top, start, top + size] });
      context.strokeText(shown, left + 2, top + size / 2);
      context.fillText(shown, left + 2, top + size / 2);
    }
  }
  return taken;
}

/** How far down the screen the line's baseline is at the middle of a box of the page. */
function baselineAt({ baseline: [x0, y0, x1, y1] }, box) {
  const share = clamp(((box[0] + box[2]) / 2 - x0) / (x1 - x0) || 0, 0, 1);
  return camera.toScreen([0, y0 + share * (y1 - y0)])[1];
}

function drawOutlines(context, only) {
  for (const [level, style] of Object.entries(OUTLINES)) {
    if (!shows(level) || (only && only !== style.kind)) continue;
    for (const { box } of onScreen(level)) frame(context, grow(box, style.pad), style);
  }
  if (shows("figure") && only !== "drawing")
    for (const { group, box } of onScreen("line")) if (group.cell) frame(context, grow(box, CELL.pad), CELL);
  for (const box of hits.boxes)
    frame(context, grow(camera.boxToScreen(box), HIT.pad), { ...HIT, width: box === hits.current ? 3 : 1 });
}

/** `only` is the kind that the pane shows, if it shows just one. */
export function drawLabels(context, only) {
  const [hasText, hasDrawing] = [only !== "drawing", only !== "text"];
  context.textBaseline = "middle";
  drawOutlines(context, only);
  const texts = hasText && shows("text") ? drawText(context) : [];
  if (!shows("name")) return;
  const framed = ({ group, box }) => ({ group, box: grow(box, OUTLINES.figure.pad) });
  const figures = hasDrawing && shows("figure") ? onScreen("figure").map(framed) : [];
  const objects = hasDrawing ? onScreen("object").sort((a, b) => extent(b.box) - extent(a.box)) : [];
  const [lines, words] = ["line", "word"].map((level) => (hasText ? onScreen(level) : []));
  drawNames(context, [...figures, ...lines, ...objects], [...words, ...texts]);
}
