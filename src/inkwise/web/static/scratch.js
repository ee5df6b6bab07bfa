// Erases what the user scratches out.
import { toast } from "./dom.js";
import { synced } from "./link.js";
import { mirror } from "./mirror.js";
import { preferences } from "./preferences.js";
import { sheet } from "./sheet.js";

/** If the stroke that was just drawn turns out to be a scribble, erases it with what it covers. */
export async function scratchOut(key) {
  const [drawnOn, stroke] = [sheet, sheet.strokes.get(key)];
  if (!preferences.scratchOut || !stroke) return;
  const isAnalysed = await synced().then(() => true, () => false);
  if (!isAnalysed || sheet !== drawnOn || sheet.strokes.get(key) !== stroke) return;
  const scribble = mirror.holding(key, "object");
  if (scribble?.category !== "mark" || scribble.name !== "scribble") return;
  const targets = (scribble.targets ?? []).flatMap((id) => mirror.groups.get(id)?.strokes ?? []);
  const covered = sheet.pick(targets).filter(({ order }) => order < stroke.order);
  if (!covered.length) return;
  // As part of the scribble's own step, so that one undo gives the page as it was before.
  const continues = sheet.past.at(-1)?.has(key);
  sheet.edit({ drop: [...scribble.strokes, ...covered.map((each) => each.key)] }, { continues });
  const keepAsInk = () => {
    sheet.undo();
    if (continues) sheet.edit({ put: [stroke] });
  };
  toast("Scratched out.", { actions: { Undo: () => sheet.undo(), "Keep as ink": keepAsInk }, ofPage: true });
}
