// What the service has said about the sheet, rebuilt from its changes alone. Strokes go by their keys.
import { signal } from "./signal.js";

const COLOURS = { pending: "#2b2f3a", text: "#1f4fd8" };
const OBJECT_COLOURS = ["#e8590c", "#099268", "#c2255c", "#8e44cf", "#b07d00", "#0b8fa8", "#d92b2b", "#5c940d"];
const LEVELS = ["word", "line", "block", "object", "figure"];

export const analysed = signal(); // (keys of the strokes that may look different)

export const mirror = {
  kinds: new Map(),
  groups: new Map(),
  owners: Object.fromEntries(LEVELS.map((level) => [level, new Map()])),
  objectsSeen: 0,

  holding(key, level) {
    return this.owners[level].get(key);
  },

  ofType(level) {
    return [...this.groups.values()].filter((group) => group.type === level);
  },

  colour(key) {
    return this.holding(key, "object")?.colour ?? COLOURS[this.kinds.get(key)] ?? COLOURS.pending;
  },

  reset() {
    const keys = [...this.kinds.keys()];
    for (const map of [this.kinds, this.groups, ...Object.values(this.owners)]) map.clear();
    this.objectsSeen = 0;
    analysed(keys);
  },

  apply(change, keyOf) {
    const touched = Object.keys(change.kinds).map(keyOf);
    for (const id of change.removed_strokes) this.kinds.delete(keyOf(id));
    for (const [id, kind] of Object.entries(change.kinds)) this.kinds.set(keyOf(id), kind);
    for (const id of [...change.removed_groups, ...Object.keys(change.groups)]) {
      const old = this.groups.get(id);
      for (const key of old?.strokes ?? []) this.owners[old.type].delete(key);
    }
    for (const id of change.removed_groups) this.groups.delete(id);
    for (const [id, told] of Object.entries(change.groups)) {
      const group = { ...told, strokes: told.strokes.map(keyOf) };
      if (group.type === "object") {
        group.colour = this.groups.get(id)?.colour ?? OBJECT_COLOURS[this.objectsSeen++ % OBJECT_COLOURS.length];
        for (const key of group.strokes) touched.push(key);
      }
      this.groups.set(id, group);
      for (const key of group.strokes) this.owners[group.type].set(key, group);
    }
    analysed(touched);
  },
};
