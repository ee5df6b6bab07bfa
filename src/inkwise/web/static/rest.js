// What happens when the pen rests: the service sends the text, the drawing gets its name, and its analysis is stored.
import { isInStep, keepAnalysis, link, linkChanged, request, textCame } from "./link.js";
import { mirror } from "./mirror.js";
import { amend, notebook } from "./notebook.js";
import { pressChanged, pressed } from "./pointer.js";
import { isReplaying } from "./replay.js";
import { edited, sheet } from "./sheet.js";
import { signal } from "./signal.js";

const KEEP_MS = 1500; // storing a large page's analysis could hold up a stroke, so it waits for a longer pause
const SUMMARY_LETTERS = 40;

export const rested = signal(); // the page is analysed, and read if it can be
export const readingChanged = signal();
export const reading = {
  state: "idle", // or "loading", "reading", "absent"
  problem: "", // why there is no reader, and how to get one
};

let keepTimer;
let isPenDown = false;

function enter(state, problem = "") {
  Object.assign(reading, { state, problem });
  readingChanged();
}

/** What a search can find among these groups, as {text, box, words}, from the top down. */
export function contentsOf(groups, isRead) {
  const words = Map.groupBy(groups.filter(({ type, text }) => type === "word" && text), ({ parent }) => parent);
  const item = ({ id, type, box, text, name, role }) => ({
    type,
    box,
    text: text ?? name ?? (role === "formula" ? role : null),
    words: (words.get(id) ?? []).map((word) => ({ text: word.text, box: word.box })),
  });
  const items = groups.filter(({ type }) => type !== "word").map(item).filter(({ text }) => text);
  return { isRead, items: items.sort((a, b) => a.box[1] - b.box[1]) };
}

/** The page's first line, or else the names of its first drawings. */
function summaryOf({ items }) {
  const names = new Set(items.filter(({ type }) => type === "object").map(({ text }) => text));
  const summary = items.find(({ type }) => type === "line")?.text ?? [...names].slice(0, 3).join(", ");
  return [...summary].slice(0, SUMMARY_LETTERS).join("");
}

function noteText({ unread, loading, problem }) {
  if (problem) enter("absent", problem);
  else if (unread) return enter(loading ? "loading" : "reading");
  else if (reading.state !== "absent" || mirror.ofType("line").length) enter("idle");
  if (isReplaying() || !isInStep()) return; // the service will rest again
  sheet.contents = contentsOf([...mirror.groups.values()], !problem);
  const summary = summaryOf(sheet.contents);
  if (!notebook.record.file && summary !== (notebook.record.summary ?? "")) amend(notebook.record, { summary });
  rested();
  keepSoon();
}

function keepSoon() {
  clearTimeout(keepTimer);
  if (sheet.contents && !pressed) keepTimer = setTimeout(keepAnalysis, KEEP_MS);
}

/** The service cannot see a stroke that is under way, and would begin a line that the stroke then had to wait for. */
function notePen() {
  if (isPenDown === Boolean(pressed)) return;
  isPenDown = !isPenDown;
  request({ type: "pen", down: isPenDown }).catch(() => {});
}

textCame.on(noteText);
pressChanged.on(notePen);
for (const event of [pressChanged, edited]) event.on(keepSoon);
linkChanged.on(() => link.state === "offline" && enter("idle")); // the service may come back with a reader
