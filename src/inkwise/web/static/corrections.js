// Corrections as patches. A stroke's `said` is {kind, ties, name}: strokes that share the tie of a
// level stay in one group of that level, and strokes with different ties stay apart.
import { inkOf, median } from "./geometry.js";
import { mirror } from "./mirror.js";
import { newKey } from "./sheet.js";

const KIND_OF_LEVEL = { word: "text", line: "text", block: "text", object: "drawing" };

const pinned = (stroke, kind) => ({ ...stroke, said: stroke.said?.kind === kind ? stroke.said : { kind } });
export const givenName = (strokes) => strokes.find(({ said }) => said?.name)?.said.name;

function tied(strokes, level, name) {
  const tie = newKey();
  return strokes.map((stroke) => {
    const { said } = pinned(stroke, KIND_OF_LEVEL[level] ?? stroke.said?.kind ?? mirror.kinds.get(stroke.key));
    return { ...stroke, said: { ...said, ties: { ...said.ties, [level]: tie }, ...(level === "object" && { name }) } };
  });
}

export const mark = (strokes, kind) => ({ put: strokes.map((stroke) => pinned(stroke, kind)) });
export const merge = (strokes, level) => ({ put: tied(strokes, level, givenName(strokes)) });
export const rename = (strokes, name) => ({ put: tied(strokes, "object", name || undefined) });
export const forget = (strokes) => ({ put: strokes.filter(({ said }) => said).map(({ key, ink }) => ({ key, ink })) });
export const split = (parted, rest, level) => ({
  put: [...tied(parted, level), ...tied(rest, level, givenName(rest))],
});

/** Replaces the strokes of a shape or connector with its clean form. */
export function snap(strokes, { geometry, name }) {
  const style = { width: median(strokes.map(({ ink }) => ink.width)), colour: strokes[0].ink.colour, shape: true };
  const paths = [geometry.points, geometry.head].filter(Boolean);
  const clean = paths.map((points) => ({ key: newKey(), ink: { ...inkOf(points), ...style } }));
  return { put: tied(clean, "object", name ?? undefined), drop: strokes.map(({ key }) => key) };
}

/** A file's strokes, with its labels as corrections. Their keys are their places in the file. */
export function labelled(strokes, { kinds = [], groups = [] }) {
  const byKey = new Map(
    strokes.map((stroke) => [stroke.key, kinds[stroke.key] ? pinned(stroke, kinds[stroke.key]) : stroke]),
  );
  for (const { type, strokes: members, name } of groups.filter(({ type }) => Object.hasOwn(mirror.owners, type))) {
    const present = members.map((index) => byKey.get(String(index))).filter((stroke) => stroke?.said);
    for (const stroke of tied(present, type, name ?? undefined)) byKey.set(stroke.key, stroke);
  }
  return [...byKey.values()];
}
