// Erases what the user scratches out.
import { toast } from "./dom.js";
import { mirror } from "./mirror.js";
import { preferences } from "./preferences.js";
import { scratchedBy } from "./scribble.js";
import { sheet } from "./sheet.js";

const strokesOf = (level) => (stroke) => {
  const group = mirror.holding(stroke.key, level);
  return group && sheet.pick(group.strokes);
};

/** If a stroke that was just drawn scratches some of the `strokes` out, erases those and returns true. */
export function scratchOut(stroke, strokes) {
  const groups = { wordOf: strokesOf("word"), objectOf: strokesOf("object") };
  const scratched = preferences.scratchOut ? scratchedBy(stroke.ink, strokes, groups) : [];
  if (!scratched.length) return false;
  sheet.edit({ drop: scratched.map(({ key }) => key) });
  const keepAsInk = () => {
    sheet.undo();
    sheet.edit({ put: [stroke] });
  };
  toast("Scratched out.", { actions: { Undo: () => sheet.undo(), "Keep as ink": keepAsInk }, ofPage: true });
  return true;
}
