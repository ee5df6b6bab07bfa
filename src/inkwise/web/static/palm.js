// Tells a resting hand from a finger, and takes back the ink that it left before the pen was known.
import { camera } from "./camera.js";
import { boxAround, extent } from "./geometry.js";
import { prefer, preferences } from "./preferences.js";
import { sheet } from "./sheet.js";

const PALM_PIXELS = 70; // a contact as wide as this is no finger
const PEN_NEAR_MS = 1000; // the hand stays on the glass between strokes
const SMUDGE = { ms: 2000, pixels: 80 }; // how soon before the pen, and how small, a palm's ink is

let penTime = -Infinity;
let touchSteps = []; // {step, time} for the latest strokes that touch drew

export const isBroad = ({ width, height }) => Math.max(width, height) >= PALM_PIXELS;
export const isPenNear = ({ timeStamp }) => timeStamp - penTime < PEN_NEAR_MS;

/** Notes that the last step of the history was made by touch. */
export function noteTouchInk(time) {
  touchSteps = [...touchSteps.filter((each) => time - each.time < SMUDGE.ms), { step: sheet.past.at(-1), time }];
}

function isSmudge({ step, time }) {
  const strokes = sheet.pick(step.keys());
  return penTime - time < SMUDGE.ms && extent(boxAround(strokes)) * camera.zoom < SMUDGE.pixels;
}

/** Notes a pen that hovers or touches. The first one ever stops fingers from drawing. */
export function notePen({ timeStamp }) {
  penTime = timeStamp;
  if (preferences.penSeen) return;
  prefer({ penSeen: true, fingerDraws: false });
  for (const touched of touchSteps.reverse()) if (touched.step === sheet.past.at(-1) && isSmudge(touched)) sheet.undo();
}
