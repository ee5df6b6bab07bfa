// The selected strokes, and the level at which they were chosen: word, line, object, figure or none.
import { merge, split } from "./corrections.js";
import { mirror } from "./mirror.js";
import { edited, sheet, shown } from "./sheet.js";
import { signal } from "./signal.js";

const LADDERS = { text: ["word", "line", "figure"], drawing: ["object", "figure"] };

export const selected = signal();

export const selection = {
  keys: new Set(),
  chosenLevel: null,
  /** While the user picks what to merge with, or to split off: {verb, group}. */
  picking: null,
  /** While the user says what handwriting and drawing are to be merged into. */
  isAskingLevel: false,

  get strokes() {
    return sheet.pick(this.keys);
  },

  /** "text" or "drawing", if all the strokes agree. */
  get kind() {
    const kinds = new Set([...this.keys].map((key) => mirror.kinds.get(key)));
    return kinds.size === 1 ? [...kinds][0] : undefined;
  },

  /** The level that merging and splitting work at. */
  get level() {
    if (this.chosenLevel === "figure" || LADDERS[this.kind]?.includes(this.chosenLevel)) return this.chosenLevel;
    if (this.kind !== "text") return "object";
    return this.groupsAt("line").length > 1 ? "line" : "word";
  },

  /** The one group that holds all the strokes, if there is one. */
  get holder() {
    const groups = this.groupsAt(this.level);
    return groups.length === 1 ? groups[0] : undefined;
  },

  /** The group that is selected whole, if one is. */
  get group() {
    const { holder } = this;
    return holder?.strokes.length === this.keys.size ? holder : undefined;
  },

  groupsAt(level) {
    return [...new Set([...this.keys].map((key) => mirror.holding(key, level)))];
  },

  set(keys, level = null, picking = null) {
    Object.assign(this, { keys: new Set(keys), chosenLevel: level, picking, isAskingLevel: false });
    selected();
  },

  /** Adds the strokes, or takes them out if all are in. */
  toggle(keys) {
    const dropped = new Set(keys.every((key) => this.keys.has(key)) ? keys : []);
    this.set(
      [...this.keys, ...keys].filter((key) => !dropped.has(key)),
      this.chosenLevel,
      this.picking,
    );
  },

  /** A tap takes a word or object, the next its line, then its figure, then the one stroke. */
  tap(key, adding) {
    const keysAt = (level) => mirror.holding(key, level)?.strokes ?? [key];
    if (this.picking) return this.pick([key]);
    if (adding && this.keys.size) return this.toggle(keysAt(this.level));
    const ladder = (LADDERS[mirror.kinds.get(key)] ?? []).filter((level) => mirror.holding(key, level));
    const level = ladder[this.keys.has(key) && this.chosenLevel ? ladder.indexOf(this.chosenLevel) + 1 : 0];
    this.set(level ? keysAt(level) : [key], level);
  },

  /** Answers the question that `merge` or `split` asked. */
  pick(keys) {
    const { verb, group } = this.picking;
    const unit = verb === "merge" ? group.type : { line: "word", figure: "object" }[group.type];
    const whole = keys.flatMap((key) => (unit && mirror.holding(key, unit)?.strokes) || [key]);
    if (verb === "split") return this.toggle(whole.filter((key) => group.strokes.includes(key)));
    this.set([...this.keys, ...whole], group.type);
    if (!this.group) this.merge();
  },

  /** Makes the selection one group, or asks what to join if it is one already. */
  merge() {
    const { group, level } = this;
    if (!group && !this.kind && level !== "figure") {
      this.isAskingLevel = true;
      return selected();
    }
    if (!group) sheet.edit(merge(this.strokes, level));
    this.set(this.keys, level, group && { verb: "merge", group });
  },

  mergeInto(level) {
    sheet.edit(merge(this.strokes, level));
    this.set(this.keys, level);
  },

  get canSplit() {
    const whole = this.picking?.group ?? this.holder;
    return this.keys.size > 0 && whole?.strokes.length > (this.picking?.verb === "split" ? this.keys.size : 1);
  },

  /** Parts the selection from the rest of its group, or asks for the part if the whole is selected. */
  split() {
    const { group } = this;
    if (group) return this.set([], group.type, { verb: "split", group });
    const { strokes, type } = this.picking?.group ?? this.holder;
    sheet.edit(split(this.strokes, sheet.pick(strokes.filter((key) => !this.keys.has(key))), type));
    this.set(this.keys, type);
  },
};

shown.on(() => selection.set([]));
edited.on((changes) => {
  if (!changes.some(([before, after]) => !after && selection.keys.has(before.key))) return;
  selection.set(
    selection.strokes.map(({ key }) => key),
    selection.chosenLevel,
  );
});
