// The messages that bring a session up to date with a sheet. A stroke's key is its id there.
import { memo } from "./geometry.js";

function hash(text) {
  let value = 0x811c9dc5; // FNV-1a
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value;
}

// Ink is only ever moved or replaced whole, so its ends and its length tell it from its other states.
const printOf = memo(({ ink: { x, y }, said }) => hash(JSON.stringify([x[0], y[0], x.at(-1), y.at(-1), x.length, said])));

/** A number for each stroke that changes when the stroke does, by key. */
export const printsOf = (sheet) => new Map(sheet.all.map((stroke) => [stroke.key, printOf(stroke)]));

/** The changes that lead from the strokes with these prints to the sheet's. */
export function changesSince(prints, sheet) {
  const earlier = (key) => (prints.has(key) ? { key, said: {} } : undefined);
  const gone = [...prints.keys()].filter((key) => !sheet.strokes.has(key));
  const changed = sheet.all.filter((stroke) => prints.get(stroke.key) !== printOf(stroke));
  return [...gone.map((key) => [earlier(key), undefined]), ...changed.map((stroke) => [earlier(stroke.key), stroke])];
}

/** A session puts a stroke last unless it knows its key. Whether that would be its place on the sheet. */
export function keepsOrder(changes, known, sheet) {
  const added = changes.filter(([, after]) => after && !known.has(after.key));
  const last = sheet.all.slice(sheet.strokes.size - added.length);
  return added.every(([, stroke], index) => stroke === last[index]);
}

/** The ties with these ids, whole, as the service takes them: the latest last, since it overrules. */
function tiesWith(ids, sheet) {
  const ties = new Map();
  for (const { key, said } of ids.size ? sheet.strokes.values() : []) {
    for (const [type, { id, time, ...fields }] of Object.entries(said?.ties ?? {})) {
      if (!ids.has(id)) continue;
      if (!ties.has(id)) ties.set(id, { time, tie: { type, strokes: [], ...fields } });
      ties.get(id).tie.strokes.push(key);
    }
  }
  return [...ties.values()].sort((a, b) => a.time - b.time).map(({ tie }) => tie);
}

/** The edit that makes these changes, each [stroke before, stroke after]. */
export function editFor(changes, sheet) {
  const edit = { type: "edit", replace: {}, remove: [], forget: [], pin: {} };
  const [added, ties] = [[], new Set()];
  for (const [before, after] of changes) {
    if (!after) edit.remove.push(before.key);
    else if (!before) added.push([after.key, after.ink]);
    else if (after.ink !== before.ink) edit.replace[after.key] = after.ink;
    if (!after || after.said === before?.said) continue;
    if (before?.said) edit.forget.push(after.key);
    if (after.said?.kind) edit.pin[after.key] = after.said.kind;
    for (const { id } of Object.values(after.said?.ties ?? {})) ties.add(id);
  }
  return { ...edit, add: Object.fromEntries(added), tie: tiesWith(ties, sheet) };
}

/** The messages that start a session on the sheet: from its `kept` analysis if that can serve, or else afresh. */
export function openingFor(sheet, method, kept) {
  const changes = kept && changesSince(kept.prints, sheet);
  if (!kept || !keepsOrder(changes, kept.prints, sheet)) {
    const insets = sheet.insets.map((inset) => ({ ...inset, data: undefined })); // only a picture's place counts
    return [{ type: "open", method, insets }, editFor(changesSince(new Map(), sheet), sheet)];
  }
  return [{ type: "open", method, saved: kept.saved }, ...(changes.length ? [editFor(changes, sheet)] : [])];
}
