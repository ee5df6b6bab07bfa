// Keeps every notebook in the browser's IndexedDB: one record, and a journal of its patches.
import { toast } from "./dom.js";
import { Sheet } from "./sheet.js";

const FORMAT_VERSION = 1; // a later one migrates in `onupgradeneeded`

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const database = (async () => {
  const request = indexedDB.open("inkwise", FORMAT_VERSION);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("notebooks", { keyPath: "id" });
    request.result.createObjectStore("patches", { autoIncrement: true }).createIndex("notebook", "notebook");
  };
  return result(request);
})();

function warn(error) {
  const cause = error?.name === "VersionError" ? "they were saved by a newer inkwise" : error?.message || error?.name;
  toast(`This browser cannot keep your drawings (${cause}). Export what you need.`);
}

/** Runs `work` in one transaction. A failure is shown, and the canvas carries on without the store. */
async function transact(work) {
  try {
    const transaction = (await database).transaction(["notebooks", "patches"], "readwrite");
    transaction.onabort = () => warn(transaction.error);
    const outcome = await work(transaction.objectStore("notebooks"), transaction.objectStore("patches"));
    transaction.commit(); // now, so that a reload a moment later cannot abort it
    return outcome;
  } catch (error) {
    warn(error);
  }
}

async function dropPatches(patches, id) {
  for (const key of await result(patches.index("notebook").getAllKeys(id))) patches.delete(key);
}

/** Every notebook's record, the last used first. */
export async function list() {
  const records = await transact((notebooks) => result(notebooks.getAll()));
  return (records ?? []).sort((a, b) => b.used - a.used);
}

/** Appends patches, each {notebook, page, put, drop}, and saves the notebook's record if it is given. */
export const save = (entries, record) =>
  transact((notebooks, patches) => {
    if (record) notebooks.put(record);
    for (const entry of entries) patches.add(entry);
  });

/** One patch for each page of the notebook. They replace its journal, so erased ink is not kept for ever. */
export const load = ({ id, pages }) =>
  transact(async (_, patches) => {
    const journal = await result(patches.index("notebook").getAll(id));
    const sheets = pages.map(() => new Sheet());
    for (const entry of journal) sheets[entry.page].apply(entry);
    const folded = sheets.map((sheet, page) => ({ notebook: id, page, put: sheet.all }));
    if (journal.length > folded.length) {
      await dropPatches(patches, id);
      for (const entry of folded) patches.add(entry);
    }
    return folded;
  });

export const remove = (id) =>
  transact((notebooks, patches) => {
    notebooks.delete(id);
    return dropPatches(patches, id);
  });
