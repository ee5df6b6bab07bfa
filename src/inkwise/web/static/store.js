// Keeps every notebook in the browser: a record, its pages' facts, a journal of its patches, and its last analyses.
import { openDatabase, result } from "./database.js";
import { toast } from "./dom.js";
import { Sheet } from "./sheet.js";

const database = openDatabase();

function warn(error) {
  const cause = error?.name === "VersionError" ? "they were saved by a newer inkwise" : error?.message || error?.name;
  toast(`This browser cannot keep your drawings (${cause}). Export what you need.`);
}

/** Runs `work` on the named stores in one transaction. A failure is shown, and the canvas carries on without them. */
async function transact(names, work, onFailure = warn) {
  try {
    const transaction = (await database).transaction(names, "readwrite");
    transaction.onabort = () => onFailure(transaction.error);
    const outcome = await work(...names.map((name) => transaction.objectStore(name)));
    transaction.commit(); // now, so that a reload a moment later cannot abort it
    return outcome;
  } catch (error) {
    onFailure(error);
  }
}

async function dropAll(store, id) {
  for (const key of await result(store.index("notebook").getAllKeys(id))) store.delete(key);
}

/** Every notebook's record, the last used first. */
export async function list() {
  const records = await transact(["notebooks"], (notebooks) => result(notebooks.getAll()));
  return (records ?? []).sort((a, b) => b.used - a.used);
}

/** Adds a notebook. Its `entries` are patches, each with its `notebook` and `page`. */
export const create = ({ record, pages, entries }) =>
  transact(["notebooks", "pages", "patches"], (notebooks, facts, patches) => {
    notebooks.put(record);
    facts.put({ notebook: record.id, pages });
    for (const entry of entries) patches.add(entry);
  });

export const append = (entry) => transact(["patches"], (patches) => void patches.add(entry));

/** Changes some fields of a record, as it is now: another tab may have changed others, or removed it. */
export const update = (id, fields) =>
  transact(["notebooks"], async (notebooks) => {
    const record = await result(notebooks.get(id));
    if (record) notebooks.put({ ...record, ...fields });
  });

/** The notebook, if it is there, with one patch a page. Those replace its journal, so erased ink is not kept. */
export const load = (id) =>
  transact(["notebooks", "pages", "patches"], async (notebooks, facts, patches) => {
    const record = await result(notebooks.get(id));
    if (!record) return;
    const { pages } = await result(facts.get(id));
    const journal = await result(patches.index("notebook").getAll(id));
    const sheets = pages.map(() => new Sheet());
    for (const entry of journal) sheets[entry.page].apply(entry);
    const entries = sheets.map((sheet, page) => ({ notebook: id, page, put: sheet.all }));
    if (journal.length > entries.length) {
      await dropAll(patches, id);
      for (const entry of entries) patches.add(entry);
    }
    return { record, pages, entries };
  });

export const remove = (id) =>
  transact(["notebooks", "pages", "patches", "analyses"], async (notebooks, facts, patches, analyses) => {
    notebooks.delete(id);
    facts.delete(id);
    await dropAll(patches, id);
    await dropAll(analyses, id);
  });

// An analysis can be made again, so its loss is not worth a warning.
const withAnalyses = (work) => transact(["analyses"], work, () => {});

export const loadAnalysis = ({ notebook, page }) => withAnalyses((analyses) => result(analyses.get([notebook, page])));
export const saveAnalysis = (id, analysis) => withAnalyses((analyses) => void analyses.put({ ...id, ...analysis }));
