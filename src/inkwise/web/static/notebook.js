// The open notebook: a drawing or a file, and which of its pages is on screen.
import { camera } from "./camera.js";
import { toast } from "./dom.js";
import { clamp } from "./geometry.js";
import { Sheet, newKey, show } from "./sheet.js";
import { signal } from "./signal.js";
import * as store from "./store.js";

export const notebook = { record: null, sheets: [], page: 0 };
export const recordChanged = signal(); // any notebook's, in any tab

let choice = new AbortController();

/** Notes that the user has chosen something to open. Its signal is aborted by the next choice, which wins. */
export function choose() {
  choice.abort();
  choice = new AbortController();
  return choice.signal;
}

export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The name that the user or the file gave it, or else what it shows, or else when it was begun. */
export const nameOf = ({ name, summary, made }) => name || summary || `Drawing of ${when(made)}`;

const otherTabs = new BroadcastChannel("inkwise");
otherTabs.onmessage = ({ data }) => {
  if (data.fields) noteFields(data.notebook, data.fields, true);
  else if (data.notebook === notebook.record?.id) notebook.sheets[data.page].apply(data);
};

function noteFields(id, fields, inOtherTab = false) {
  const { record } = notebook;
  if (id === record?.id) Object.assign(record, fields);
  if (id === record?.id && fields.deleted) {
    openBlank();
    if (inOtherTab) offerDeleted(record);
  }
  recordChanged();
}

/** Changes some fields of a notebook's record, in the store and in every tab. */
export async function amend({ id }, fields) {
  await store.update(id, fields);
  otherTabs.postMessage({ notebook: id, fields });
  noteFields(id, fields);
}

function offerDeleted(record) {
  const restore = () => amend(record, { deleted: null }).then(() => openStored(record));
  toast(`“${nameOf(record)}” was deleted in another tab.`, { actions: { Restore: restore } });
}

export function turnTo(page) {
  notebook.page = clamp(page, 0, notebook.sheets.length - 1);
  history.replaceState(null, "", `#${notebook.record.id}/${notebook.page + 1}`);
  show(notebook.sheets[notebook.page]);
  camera.fit();
}

/** Shows a notebook as the store has it. One without `entries` is new, and is stored with its first edit. */
export function begin({ record, pages, entries }, page = 0) {
  let isStored = Boolean(entries);
  const keep = (index) => (patch) => {
    const entry = { notebook: record.id, page: index, ...patch };
    const fields = { edited: true, used: Date.now(), thumbnail: null };
    Object.assign(record, fields);
    if (isStored) {
      store.append(entry);
      store.update(record.id, fields);
    } else store.create({ record, pages, entries: [entry] });
    isStored = true;
    otherTabs.postMessage(entry);
  };
  const sheets = pages.map((facts, index) => new Sheet(facts, { notebook: record.id, page: index }, keep(index)));
  for (const entry of entries ?? []) sheets[entry.page].apply(entry);
  Object.assign(notebook, { record, sheets });
  turnTo(page);
}

export function openBlank() {
  choose();
  begin({ record: { id: newKey(), made: Date.now() }, pages: [{}] });
}

/** Resolves to whether it opened: another tab may have deleted it, or the user chosen something else. */
export async function openStored(record, { page = 0, chosen = choose() } = {}) {
  const stored = await store.load(record.id);
  if (chosen.aborted) return false;
  if (!stored) toast(`“${nameOf(record)}” is no longer in this browser.`);
  else if (stored.record.deleted) offerDeleted(stored.record);
  else {
    store.update(record.id, { used: Date.now() });
    begin(stored, page);
    return true;
  }
  return false;
}
