// Opens notes files: chosen, dropped on the window, or named on the command line.
import { FILE_KEY, labelled } from "./corrections.js";
import { $, toast } from "./dom.js";
import { boxAround, boxOf, clamp, extent, median } from "./geometry.js";
import { begin, choose, openStored } from "./notebook.js";
import { PEN_PIXELS, newKey } from "./sheet.js";
import * as store from "./store.js";

/** A pen that suits the ink on a page, whatever its units. */
function penFor(strokes) {
  const letter = median(strokes.map(({ ink }) => extent(boxOf(ink))).filter(Boolean));
  const guess = Math.min(letter / 7, extent(boxAround(strokes)) / 400);
  if (!(guess > 0)) return PEN_PIXELS;
  return clamp(median(strokes.map(({ ink }) => ink.width).filter(Boolean)) ?? guess, guess / 2, guess * 3);
}

/** What the service read, as the store keeps it. */
function notebookFrom({ name, digest, pages: read }) {
  const record = { id: newKey(), name, file: name, digest, made: Date.now(), used: Date.now() };
  const [pages, entries] = [[], []];
  for (const [page, { strokes, insets, ...fields }] of read.entries()) {
    const put = strokes.map((ink, order) => ({ key: `${FILE_KEY}${order}`, order, ink }));
    pages.push({ pen: penFor(put), fields, insets });
    entries.push({ notebook: record.id, page, put: labelled(put, fields, { all: fields.corrected }) });
  }
  return { record, pages, entries };
}

/** The stored copies of a file: as it is, with the user's edits, and of another version with edits. */
async function copiesOf({ name, digest }) {
  const records = (await store.list()).filter(({ deleted }) => !deleted);
  return {
    original: records.find((record) => record.digest === digest && !record.edited),
    edited: records.find((record) => record.digest === digest && record.edited),
    older: records.find((record) => record.file === name && record.edited),
  };
}

/** A file that was edited here opens with those edits, unless the `original` is wanted. Each offers the other. */
async function openDocument(file, { chosen = choose(), original = false, notes = [] } = {}) {
  const copies = await copiesOf(file);
  if (chosen.aborted) return;
  const copy = (!original && copies.edited) || copies.original;
  if (copy && !(await openStored(copy, { chosen }))) return;
  if (!copy) {
    const made = notebookFrom(file);
    store.create(made);
    begin(made, made.entries.findIndex(({ put }) => put.length));
  }
  const [other, actions] = [copies.edited ?? copies.older, {}];
  if (copy?.edited) {
    notes.unshift(`Showing your edits to ${file.name}.`);
    actions["Open the original"] = () => openDocument(file, { original: true });
  } else if (other) {
    notes.unshift(`Showing ${file.name} without the edits that you made here.`);
    actions["Open my edits"] = () => openStored(other);
  }
  if (file.passed_over) notes.push(`${file.name}: ${file.passed_over}.`);
  if (notes.length) toast(notes.join(" "), { actions });
}

/** What the service reads at that address, with a word on screen while it does. */
async function fetchDocument(name, url, chosen, request) {
  const hideToast = toast(`Reading ${name}…`, { stays: true, actions: { Cancel: choose } });
  try {
    const response = await fetch(url, { ...request, signal: chosen }).catch(() => {
      throw new Error(`The service is not running, so ${name} cannot be read.`);
    });
    const file = await response.json();
    if (!response.ok) throw new Error(`${file.detail}.`);
    if (!file.pages.some(({ strokes }) => strokes.length)) throw new Error(`${name} has no pen strokes.`);
    return file;
  } finally {
    hideToast();
  }
}

async function readFile(file, chosen) {
  // A folder comes as a file that cannot be read, and sending it would fail just as a lost connection does.
  const body = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} is a folder, or cannot be read. Choose the notes files themselves.`);
  });
  return fetchDocument(file.name, `read?${new URLSearchParams({ name: file.name })}`, chosen, { method: "POST", body });
}

/** Shows the first that has ink, and puts the others under Open. */
async function openFiles(files) {
  if (!files.length) return;
  const [chosen, read, notes] = [choose(), [], []];
  for (const file of files) {
    await readFile(file, chosen).then((each) => read.push(each), ({ message }) => notes.push(message));
    if (chosen.aborted) return;
  }
  const [first, ...others] = read;
  for (const file of others) {
    const { original, edited } = await copiesOf(file);
    if (!original && !edited) await store.create(notebookFrom(file));
  }
  if (others.length) notes.push(`Also under Open: ${others.map(({ name }) => name).join(", ")}.`);
  if (first) await openDocument(first, { chosen, notes });
  else toast(notes.join(" "));
}

async function openServed(name, url, original) {
  const chosen = choose();
  try {
    await openDocument(await fetchDocument(name, url, chosen), { chosen, original });
  } catch (error) {
    if (!chosen.aborted) throw error;
  }
}

export const openExample = () => openServed("the example", "example", true);
export const openServiceFile = () => openServed("the file", "file", false);

$("#file").onchange = ({ target }) => {
  openFiles([...target.files]);
  target.value = "";
};
window.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.toggle("dropping", event.dataTransfer.types.includes("Files"));
};
window.ondragleave = () => document.body.classList.remove("dropping");
window.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  openFiles([...event.dataTransfer.files]);
};
