// Draws the page again, stroke by stroke, on a scratch sheet that is analysed as it grows.
import { clamp } from "./geometry.js";
import { request } from "./link.js";
import { Sheet, sheet, show } from "./sheet.js";
import { showWet } from "./stage.js";
import { showGrowing } from "./tools.js";

const WHOLE_PAGE_MS = 20_000;
const SLOWEST_STROKE_MS = 350;

let playing = null;
export const isReplaying = () => playing !== null;

export function stopReplay() {
  if (!playing) return;
  const { original } = playing;
  playing = null;
  showWet(null);
  show(original);
}

export async function replay() {
  const run = (playing = { original: sheet });
  const strokes = sheet.all;
  const duration = Math.min(WHOLE_PAGE_MS / strokes.length, SLOWEST_STROKE_MS);
  show(new Sheet({ pen: sheet.pen }));
  for (const stroke of strokes) {
    const began = performance.now();
    for (let done = 0; done < 1; ) {
      done = clamp(((await new Promise(requestAnimationFrame)) - began) / duration, 0, 1);
      if (playing !== run) return;
      const drawn = (values) => values.slice(0, 1 + done * values.length);
      showGrowing({ ...stroke.ink, x: drawn(stroke.ink.x), y: drawn(stroke.ink.y) });
    }
    showWet(null);
    sheet.apply({ put: [stroke] });
    // Keeps pace with a slow method. Without the service the ink still plays.
    await request({ type: "edit" }).catch(() => {});
  }
  if (playing === run) stopReplay();
}
