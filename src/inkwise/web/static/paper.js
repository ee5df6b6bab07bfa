// What lies under the ink: the paper's colour, and a file's typed text and pictures.
import { camera } from "./camera.js";
import { $, bytesOf } from "./dom.js";
import { meets } from "./geometry.js";
import { sheet, shown } from "./sheet.js";
import { signal } from "./signal.js";

const LINE_HEIGHT = 1.25;
const FONT = getComputedStyle(document.body).fontFamily;

export const picturesLoaded = signal();

let dark = false;
let bitmaps = new Map(); // of the sheet on screen, by inset

const channels = (colour) => [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));

function brightness(colour) {
  const [red, green, blue] = channels(colour);
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255;
}

export const isDark = () => dark;

/** A #rrggbb colour of ink, made light if the paper is dark. */
export const onPaper = (colour) => (dark ? `rgb(${channels(colour).map((value) => (value + 320) / 2.25)})` : colour);

function drawText(context, { text, box, size, colour }) {
  const [left, top, right] = camera.boxToScreen(box);
  const pixels = size * camera.zoom;
  const shows = colour && Math.abs(brightness(colour) - brightness(sheet.fields.paper ?? "#ffffff")) > 0.2;
  context.font = `${pixels}px ${FONT}`;
  context.textBaseline = "top";
  context.fillStyle = shows ? colour : onPaper("#2b2f3a");
  for (const [row, line] of text.split("\n").entries())
    context.fillText(line, left, top + row * LINE_HEIGHT * pixels, right - left || undefined);
}

function drawPicture(context, inset) {
  const [left, top, right, bottom] = camera.boxToScreen(inset.box);
  context.fillStyle = "#7b829422"; // stands in for one that is loading, or that the browser cannot show
  if (bitmaps.has(inset)) context.drawImage(bitmaps.get(inset), left, top, right - left, bottom - top);
  else context.fillRect(left, top, right - left, bottom - top);
}

/** Draws those that meet an area of the page. The context draws in screen pixels. */
export function drawInsets(context, area) {
  for (const inset of sheet.insets) if (meets(inset.box, area)) ("text" in inset ? drawText : drawPicture)(context, inset);
}

async function loadPictures() {
  const own = (bitmaps = new Map());
  const load = async (inset) => own.set(inset, await createImageBitmap(new Blob([bytesOf(inset.data)])));
  await Promise.allSettled(sheet.insets.filter(({ data }) => data).map(load));
  if (own.size) picturesLoaded();
}

shown.on(() => {
  const { paper } = sheet.fields;
  dark = Boolean(paper) && brightness(paper) < 0.45;
  $("#stage").style.setProperty("--paper", paper ?? null);
  loadPictures();
});
