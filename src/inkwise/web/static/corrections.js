// Corrections as patches. A stroke's `said` is {kind, ties}, with a tie for each level that the user has spoken of.
// A tie is an `id`, a `time` and the group's given fields, such as `name`. Strokes that share a tie stay in one group
// of that level, and strokes with different ties stay apart.
import { mirror } from "./mirror.js";
import { newKey } from "./sheet.js";

const KIND_OF_LEVEL = { word: "text", line: "text", block: "text", object: "drawing" };
const FIELDS_OF_LEVEL = { line: ["role", "text", "cell"], object: ["name"], figure: ["name", "rows", "columns"] };

export const FILE_KEY = "f"; // and a stroke's place in its file

const pinned = (stroke, kind) => ({ ...stroke, said: stroke.said?.kind === kind ? stroke.said : { kind } });

/** Those fields of a group or a tie that can be corrected at that level. */
function fieldsOf(level, group = {}) {
  const names = (FIELDS_OF_LEVEL[level] ?? []).filter((name) => group[name]);
  return Object.fromEntries(names.map((name) => [name, group[name]]));
}

/** What the user has said of the group of these strokes at that level. The earliest stroke's word counts. */
export const given = (strokes, level) =>
  Object.assign({}, ...strokes.map(({ said }) => fieldsOf(level, said?.ties?.[level])).reverse());

export function tied(strokes, level, fields) {
  const tie = { id: newKey(), time: Date.now(), ...fieldsOf(level, fields) };
  return strokes.map((stroke) => {
    const { said } = KIND_OF_LEVEL[level] ? pinned(stroke, KIND_OF_LEVEL[level]) : stroke;
    return { ...stroke, said: { ...said, ties: { ...said?.ties, [level]: tie } } };
  });
}

export const mark = (strokes, kind) => ({ put: strokes.map((stroke) => pinned(stroke, kind)) });

/** Makes the strokes one group with these fields, besides those given before. An empty field is handed back. */
export const correct = (strokes, level, fields) => ({
  put: tied(strokes, level, { ...given(strokes, level), ...fields }),
});

// A line's typed text, and a table's size, no longer hold once it has other strokes.
const REGROUPED = { text: null, rows: null, columns: null };

export const merge = (strokes, level) => correct(strokes, level, REGROUPED);

/** The larger part keeps what was said of the whole. */
export function split(parted, rest, level) {
  const [larger, smaller] = parted.length > rest.length ? [parted, rest] : [rest, parted];
  return { put: [...merge(larger, level).put, ...tied(smaller, level)] };
}

export const forget = (strokes) => ({
  put: strokes.filter(({ said }) => said).map(({ key, order, ink }) => ({ key, order, ink })),
});

/** A file's strokes with the corrections that its page holds, and with `all` its labels as corrections too. */
export function labelled(strokes, { kinds = [], groups = [], corrections = [] }, { all }) {
  const byKey = new Map(strokes.map((stroke) => [stroke.key, stroke]));
  const labels = [
    ...kinds.map((kind, index) => ({ strokes: [index], kind })),
    ...groups.map((group) => ({ ...group, role: group.role ?? "plain" })),
  ];
  for (const { strokes: places, kind, type, ...fields } of all ? labels : corrections) {
    let members = places.map((place) => byKey.get(`${FILE_KEY}${place}`)).filter(Boolean);
    if (kind) members = mark(members, kind).put;
    if (Object.hasOwn(mirror.owners, type)) members = tied(members, type, fields);
    for (const stroke of members) byKey.set(stroke.key, stroke);
  }
  return [...byKey.values()];
}
