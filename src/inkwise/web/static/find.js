// Searches every page of the notebook: its handwriting, its typed text, and the names of its drawings.
import { aside, load } from "./aside.js";
import { camera } from "./camera.js";
import { $, count, element, write } from "./dom.js";
import { grow, union } from "./geometry.js";
import { hits } from "./labels.js";
import { keptAnalysis, setup } from "./link.js";
import { changesSince, printsOf } from "./messages.js";
import { notebook, turnTo } from "./notebook.js";
import { contentsOf, reading, rested } from "./rest.js";
import { sheet, shown } from "./sheet.js";
import { repaint } from "./stage.js";
import * as store from "./store.js";

const MOST_ROWS = 200;
const SLIP_LETTERS = 5; // a word this long is also found where the reader got one letter wrong

let indexing = null; // {sheets, stop}, while the pages off screen are being read
let problem = "";
let results = []; // {page, text, box}
let current = null;

const isOpen = () => !$("#find").hidden;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const wordsIn = (text) => plain(text).split(/[^\p{L}\p{N}]+/u).filter(Boolean);

/** Whether at most one letter changed, added or dropped makes one word of the other. */
function isSlip(a, b) {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [restA, restB] = [a.slice(same), b.slice(same)];
  return restA.slice(1) === restB.slice(1) || restA.slice(1) === restB || restA === restB.slice(1);
}

const hasExactly = (text, term) => plain(text).includes(term);
const has = (text, term) =>
  hasExactly(text, term) || (term.length >= SLIP_LETTERS && wordsIn(text).some((word) => isSlip(word, term)));

function search(terms) {
  const found = notebook.sheets.flatMap(({ contents, insets }, page) =>
    [...(contents?.items ?? []), ...insets]
      .filter(({ text }) => text && terms.every((term) => has(text, term)))
      .map(({ text, box, words = [] }) => {
        const matching = words.filter((word) => terms.some((term) => has(word.text, term)));
        const isExact = terms.every((term) => hasExactly(text, term));
        return { page, text, isExact, box: matching.length ? union(matching.map((word) => word.box)) : box };
      }),
  );
  return found.sort((a, b) => b.isExact - a.isExact);
}

const isCurrent = ({ page, box }) => page === current?.page && String(box) === String(current.box);

function rowFor(result) {
  const page = notebook.sheets.length > 1 ? element("small", {}, `p. ${result.page + 1}`) : "";
  const properties = { ariaPressed: isCurrent(result), onclick: () => goTo(result) };
  return element("button", properties, element("span", {}, result.text), page);
}

function update() {
  const query = $("#query").value.trim();
  const terms = wordsIn(query).length ? wordsIn(query) : [plain(query)];
  results = isOpen() && query ? search(terms) : [];
  const here = results.filter(({ page }) => page === notebook.page);
  Object.assign(hits, { boxes: here.map(({ box }) => box), current: here.find(isCurrent)?.box });
  repaint();
  const left = notebook.sheets.filter(({ contents, strokes }) => !contents && strokes.size).length;
  const progress = left && !problem ? `${count(left, "page")} still to read…` : "";
  write("#find output", [query && count(results.length, "result"), progress].filter(Boolean).join(" · "));
  write("#find p", problem || (reading.problem && "Handwriting is not searched without a reader."));
  $("#results").replaceChildren(...results.slice(0, MOST_ROWS).map(rowFor));
}

function goTo(result) {
  current = result;
  if (result.page !== notebook.page) turnTo(result.page);
  const [width, height] = camera.size;
  camera.bring(grow(result.box, sheet.pen), [0.1 * width, 0.5 * height, 0.9 * width, 0.8 * height], camera.natural);
  update();
  $("#results [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
}

/** Finds out what is on a page that is off screen, and stores that for the next search. */
async function index(connection, page) {
  const kept = await keptAnalysis(page);
  const isUsable = kept?.contents?.isRead || (kept?.contents && reading.state === "absent");
  if (isUsable && !changesSince(kept.prints, page).length) return kept.contents;
  const facts = { setup: setup(), prints: printsOf(page) };
  await load(connection, page);
  const isRead = await connection.request({ type: "read" }).then(() => true, () => false);
  const contents = contentsOf(Object.values((await connection.request({ type: "snapshot" })).groups), isRead);
  store.saveAnalysis(page.id, { ...facts, contents, saved: (await connection.request({ type: "save" })).saved });
  return contents;
}

async function indexAll() {
  const { sheets } = notebook;
  const next = () => sheets.find((page) => page !== sheet && page.strokes.size && !page.contents);
  if (indexing && (indexing.sheets !== sheets || !isOpen())) {
    indexing.stop.abort();
    indexing = null;
  }
  if (indexing || !isOpen() || !next()) return;
  const own = (indexing = { sheets, stop: new AbortController() });
  const work = async (connection) => {
    for (let page = next(); page; page = next()) {
      page.contents = await index(connection, page);
      update();
    }
  };
  problem = "";
  await aside(work, own.stop.signal).catch(({ message }) => own.stop.signal.aborted || (problem = message));
  if (indexing === own) indexing = null;
  update();
}

function refresh() {
  indexAll();
  update();
}

export function openFind() {
  $("#find").hidden = false;
  $("#query").select();
  refresh();
}

export function closeFind() {
  $("#query").blur(); // or it would take the next key
  $("#find").hidden = true;
  current = null;
  refresh();
}

$("#query").oninput = update;
$("#query").onkeydown = ({ key, shiftKey, isComposing }) => {
  if (key === "Escape") closeFind();
  if (key !== "Enter" || isComposing || !results.length) return;
  const place = results.findIndex(isCurrent);
  goTo(results.at(shiftKey ? Math.max(place, 0) - 1 : (place + 1) % results.length));
};
for (const event of [rested, shown]) event.on(() => isOpen() && refresh());
