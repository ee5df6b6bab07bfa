// Draws the page again, stroke by stroke, on a scratch sheet that is analysed as it grows.
import { clamp } from "./geometry.js";
import { synced } from "./link.js";
import { Sheet, sheet, show, shown } from "./sheet.js";
import { showWet } from "./stage.js";
import { showGrowing } from "./tools.js";

const WHOLE_PAGE_MS = 20_000;
const SLOWEST_STROKE_MS = 350;

let original, scratch;

export const isReplaying = () => sheet === scratch;
export const stopReplay = () => isReplaying() && show(original);

export async function replay() {
  const strokes = (original = sheet).all;
  const duration = Math.min(WHOLE_PAGE_MS / strokes.length, SLOWEST_STROKE_MS);
  const own = (scratch = new Sheet({ pen: sheet.pen, fields: sheet.fields, insets: sheet.insets }));
  show(own);
  for (const stroke of strokes) {
    const began = performance.now();
    for (let done = 0; done < 1;) {
      done = clamp(((await new Promise(requestAnimationFrame)) - began) / duration, 0, 1);
      if (sheet !== own) return;
      const drawn = (values) => values.slice(0, 1 + done * values.length);
      showGrowing({ ...stroke.ink, x: drawn(stroke.ink.x), y: drawn(stroke.ink.y) });
    }
    showWet(null);
    own.apply({ put: [stroke] });
    await synced().catch(() => {}); // keeps pace with a slow method; without the service the ink still plays
  }
  if (sheet === own) stopReplay();
}

shown.on(() => showWet(null));
