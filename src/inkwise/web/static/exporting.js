// Saves the page, or the whole notebook, in the format that the Export menu names.
import { aside, load } from "./aside.js";
import { $, bytesOf, download, toast } from "./dom.js";
import { openingOf } from "./link.js";
import { nameOf, notebook } from "./notebook.js";

const NEEDS_TEXT = [".md", ".txt", ".pdf"];
const LIKES_TEXT = [".mmd", ".drawio", ".excalidraw", ".csv"];
const ONE_PAGE_ONLY = [".png", ".svg"];

const wantsAllPages = () => notebook.sheets.length > 1 && $("#scope [value=notebook]").checked;

export const canExport = (ending) =>
  wantsAllPages() ? !ONE_PAGE_ONLY.includes(ending) : notebook.sheets[notebook.page].strokes.size > 0;

/** What the service puts on its page besides the ink. */
export function pageOf({ fields, insets, all }) {
  const corrected = all.some(({ said }) => said) || undefined;
  return { page: { ...fields, kinds: undefined, groups: undefined, corrected }, insets };
}

/** Exports what is on screen at this moment, whatever the user turns to while that takes. */
export async function exportAs(ending) {
  const { record, sheets, page } = notebook;
  const wanted = wantsAllPages() ? sheets : [sheets[page]];
  const stem = record.name && record.name === record.file ? record.name.replace(/(\.\w+)(\.gz)?$/, "") : nameOf(record);
  const name = `${stem}${wanted.length < sheets.length ? `-page${page + 1}` : ""}-inkwise${ending}`;
  const cancelled = new AbortController();
  let hideToast;
  const tell = (text) => (hideToast = toast(text, { stays: true, actions: { Cancel: () => cancelled.abort() } }));
  const work = async (connection) => {
    for (const [index, sheet] of wanted.entries()) {
      if (wanted.length > 1) tell(`Exporting page ${index + 1} of ${wanted.length}…`);
      await load(connection, sheet, index ? undefined : firstOpening);
      if (NEEDS_TEXT.includes(ending)) await connection.request({ type: "read" });
      if (LIKES_TEXT.includes(ending)) await connection.request({ type: "read" }).catch(() => {});
      await connection.request({ type: "collect", ...pageOf(sheet) });
    }
    return connection.request({ type: "export", ending });
  };
  const firstOpening = openingOf(wanted[0]);
  tell("Exporting…");
  try {
    const [{ data }] = await Promise.all([aside(work, cancelled.signal), firstOpening]);
    download(name, new Blob([bytesOf(data)]));
  } catch (error) {
    if (!cancelled.signal.aborted) throw error;
  } finally {
    hideToast();
  }
}
