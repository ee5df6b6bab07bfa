// The open notebook: a drawing or a file, and which of its pages is on screen.
import { camera } from "./camera.js";
import { labelled } from "./corrections.js";
import { toast } from "./dom.js";
import { boxAround, boxOf, clamp, extent, median } from "./geometry.js";
import { PEN_PIXELS, Sheet, newKey, show } from "./sheet.js";
import * as store from "./store.js";

export const notebook = { record: null, sheets: [], page: 0 };

const otherTabs = new BroadcastChannel("inkwise");
otherTabs.onmessage = ({ data }) => {
  if (data.notebook !== notebook.record?.id) return;
  if (data.discarded) openBlank();
  else notebook.sheets[data.page].apply(data);
};

export function turnTo(page) {
  notebook.page = clamp(page, 0, notebook.sheets.length - 1);
  history.replaceState(null, "", `#${notebook.record.id}/${notebook.page + 1}`);
  show(notebook.sheets[notebook.page]);
  camera.fit({ legibly: true });
}

function begin(record, entries, page = 0) {
  let recorded = false;
  const keep = (index) => (patch) => {
    const entry = { notebook: record.id, page: index, ...patch };
    store.save([entry], recorded ? null : Object.assign(record, { edited: true, used: Date.now() }));
    otherTabs.postMessage(entry);
    recorded = true;
  };
  const sheets = record.pages.map((facts, index) => new Sheet(facts, keep(index)));
  for (const entry of entries) sheets[entry.page].apply(entry);
  Object.assign(notebook, { record, sheets });
  turnTo(page);
}

export const openBlank = () => begin({ id: newKey(), name: "Drawing", pages: [{}] }, []);

export async function openStored(record, page) {
  store.save([], Object.assign(record, { used: Date.now() }));
  begin(record, (await store.load(record)) ?? [], page);
}

export async function discard({ id }) {
  await store.remove(id);
  otherTabs.postMessage({ notebook: id, discarded: true });
  if (id === notebook.record.id) openBlank();
}

/** A pen that suits the ink on a page, whatever its units. */
function penFor(strokes) {
  const letter = median(strokes.map(({ ink }) => extent(boxOf(ink))).filter(Boolean));
  const guess = Math.min(letter / 7, extent(boxAround(strokes)) / 400) || PEN_PIXELS;
  return clamp(median(strokes.map(({ ink }) => ink.width).filter(Boolean)) ?? guess, guess / 2, guess * 3);
}

/** Opens what the service read. A file that was edited here before opens with those edits, unless `fresh`. */
async function openDocument(file, fresh) {
  const copy = (await store.list()).find(({ digest, edited }) => digest === file.digest && !(fresh && edited));
  if (copy) {
    await openStored(copy);
    if (copy.edited) toast(`Showing your edits to ${copy.name}.`, "Open the original", () => openDocument(file, true));
    return;
  }
  const record = { id: newKey(), name: file.name, digest: file.digest, used: Date.now(), pages: [] };
  const entries = file.pages.map(({ strokes, ...fields }, page) => {
    const put = strokes.map((ink, index) => ({ key: String(index), ink }));
    record.pages.push({ pen: penFor(put), fields });
    return { notebook: record.id, page, put: fields.corrected ? labelled(put, fields) : put };
  });
  store.save(entries, record);
  begin(record, entries);
}

async function fetchDocument(url, request, fresh = false) {
  const response = await fetch(url, request).catch(() => {
    throw new Error("The service is not running, so the file cannot be read.");
  });
  const file = await response.json();
  if (!response.ok) throw new Error(file.detail);
  await openDocument(file, fresh);
}

export const openExample = () => fetchDocument("example", {}, true);
export const openFile = (file) =>
  fetchDocument(`read?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });

/** Opens what a reload had open, or else the file on the command line, or else the last drawing. */
export async function resume(serviceHasFile) {
  const [id, page] = location.hash.slice(1).split("/");
  const records = await store.list();
  const reloaded = records.find((record) => record.id === id);
  if (reloaded) return openStored(reloaded, Number(page) - 1 || 0);
  if (serviceHasFile) return fetchDocument("file");
  return records.length && !id ? openStored(records[0]) : openBlank();
}
