// Opens the browser's IndexedDB database, and brings one of an earlier format up to date.
import { toast } from "./dom.js";

/** The outcome of a request. */
export const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function toVersion1({ db }) {
  db.createObjectStore("notebooks", { keyPath: "id" });
  db.createObjectStore("patches", { autoIncrement: true }).createIndex("notebook", "notebook");
}

/** In version 1 a tie was a bare id, and an object's name stood beside the ties. */
function saidOfVersion2({ kind, ties = {}, name }) {
  const tie = ([level, id]) => [level, { id, time: 0, ...(level === "object" && name && { name }) }];
  return { kind, ties: Object.fromEntries(Object.entries(ties).map(tie)) };
}

/** In version 1 a file's strokes had bare numbers for keys, which JavaScript would sort before all others. */
const keyOfVersion2 = (key, isFile) => (isFile && /^\d+$/.test(key) ? `f${key}` : key);

/** In version 1 the order of a page's strokes was the order in which its journal added them. */
function pagesOfVersion2(pageCount, journal, isFile) {
  const pages = Array.from({ length: pageCount }, () => new Map());
  for (const { page, put = [], drop = [] } of journal) {
    for (const key of drop) pages[page].delete(key);
    for (const stroke of put) pages[page].set(stroke.key, stroke);
  }
  const convert = ({ key, ink, said }, order) => ({
    key: keyOfVersion2(key, isFile),
    order,
    ink,
    ...(said && { said: saidOfVersion2(said) }),
  });
  return pages.map((strokes) => [...strokes.values()].map(convert));
}

async function toVersion2(transaction) {
  const [notebooks, patches] = ["notebooks", "patches"].map((name) => transaction.objectStore(name));
  const facts = transaction.db.createObjectStore("pages", { keyPath: "notebook" });
  transaction.db.createObjectStore("analyses", { keyPath: ["notebook", "page"] }).createIndex("notebook", "notebook");
  for (const { pages, name, ...record } of await result(notebooks.getAll())) {
    const journal = await result(patches.index("notebook").getAll(record.id));
    for (const key of await result(patches.index("notebook").getAllKeys(record.id))) patches.delete(key);
    // A record without a journal is what was left of a notebook that one tab deleted and another then opened.
    if (!journal.length) {
      notebooks.delete(record.id);
      continue;
    }
    notebooks.put({ ...record, made: record.used, ...(record.digest && { name, file: name }) });
    facts.put({ notebook: record.id, pages });
    for (const [page, put] of pagesOfVersion2(pages.length, journal, Boolean(record.digest)).entries())
      patches.add({ notebook: record.id, page, put });
  }
}

const MIGRATIONS = [toVersion1, toVersion2];

async function migrate(transaction, version) {
  try {
    for (const migration of MIGRATIONS.slice(version)) await migration(transaction);
  } catch {
    transaction.abort(); // which leaves the earlier version as it was
  }
}

export async function openDatabase() {
  const request = indexedDB.open("inkwise", MIGRATIONS.length);
  request.onupgradeneeded = ({ oldVersion }) => migrate(request.transaction, oldVersion);
  let hideToast;
  request.onblocked = () => (hideToast = toast("Close the other inkwise tabs to carry on here.", { stays: true }));
  const database = await result(request);
  hideToast?.();
  database.onversionchange = () => {
    database.close();
    toast("A newer inkwise is open in another tab. Reload this one before you draw.", { stays: true });
  };
  return database;
}
