// What the service has said about the sheet, rebuilt from its changes alone. Strokes go by their keys.
import { sheet } from "./sheet.js";
import { signal } from "./signal.js";

const COLOURS = { pending: "#2b2f3a", text: "#1f4fd8" };
const OBJECT_COLOURS = ["#e8590c", "#099268", "#c2255c", "#8e44cf", "#b07d00", "#0b8fa8", "#d92b2b", "#5c940d"];
const LEVELS = ["word", "line", "block", "object", "figure"];
const NEIGHBOURS = 300; // the latest objects, whose colours a new one avoids

/** The colour whose nearest use is farthest from the object, so that neighbours differ. */
function freeColour({ box: [x0, y0, x1, y1] }, others) {
  const room = new Map(OBJECT_COLOURS.map((colour) => [colour, Infinity]));
  for (const { box, colour } of others.slice(-NEIGHBOURS)) {
    const gap = Math.max(box[0] - x1, x0 - box[2], box[1] - y1, y0 - box[3]);
    room.set(colour, Math.min(room.get(colour), gap));
  }
  return OBJECT_COLOURS.reduce((best, colour) => (room.get(colour) > room.get(best) ? colour : best));
}

export const analysed = signal(); // (keys of the strokes that may look different)

export const mirror = {
  kinds: new Map(),
  groups: new Map(),
  owners: Object.fromEntries(LEVELS.map((level) => [level, new Map()])),

  holding(key, level) {
    return this.owners[level].get(key);
  },

  ofType(level) {
    return [...this.groups.values()].filter((group) => group.type === level);
  },

  /** A line's words, along its baseline. */
  wordsOf({ strokes, baseline: [x0, y0, x1, y1] }) {
    const along = ({ box }) => (box[0] + box[2]) * (x1 - x0) + (box[1] + box[3]) * (y1 - y0);
    return [...new Set(strokes.map((key) => this.holding(key, "word")))].sort((a, b) => along(a) - along(b));
  },

  colour(key) {
    return this.holding(key, "object")?.colour ?? COLOURS[this.kinds.get(key)] ?? COLOURS.pending;
  },

  reset() {
    const keys = [...this.kinds.keys()];
    for (const map of [this.kinds, this.groups, ...Object.values(this.owners)]) map.clear();
    analysed(keys);
  },

  apply(change) {
    const touched = Object.keys(change.kinds);
    for (const key of change.removed_strokes) this.kinds.delete(key);
    for (const [key, kind] of Object.entries(change.kinds)) this.kinds.set(key, kind);
    for (const id of [...change.removed_groups, ...Object.keys(change.groups)]) {
      const old = this.groups.get(id);
      for (const key of old?.strokes ?? []) this.owners[old.type].delete(key);
    }
    for (const id of change.removed_groups) this.groups.delete(id);
    const objects = this.ofType("object");
    for (const [id, group] of Object.entries(change.groups)) {
      if (group.type === "object") {
        // Colours go by first strokes, which outlast group ids: an undo or a reload gives the same ones.
        group.colour = sheet.colours.get(group.strokes[0]) ?? this.groups.get(id)?.colour ?? freeColour(group, objects);
        sheet.colours.set(group.strokes[0], group.colour);
        objects.push(group);
        for (const key of group.strokes) touched.push(key);
      }
      this.groups.set(id, group);
      for (const key of group.strokes) this.owners[group.type].set(key, group);
    }
    analysed(touched);
  },
};
