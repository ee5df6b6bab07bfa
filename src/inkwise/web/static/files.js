// The menus that open and export, and files dropped on the window.
import { $, download, element, toast } from "./dom.js";
import { request, synced } from "./link.js";
import { discard, notebook, openFile, openStored } from "./notebook.js";
import { sheet } from "./sheet.js";
import * as store from "./store.js";

export async function exportPage(ending) {
  await synced();
  const { kinds, groups, ...fields } = sheet.fields;
  const corrected = sheet.all.some(({ said }) => said) || undefined;
  const stem = notebook.record.name.replace(/(\.\w+)(\.gz)?$/, "");
  const page = notebook.sheets.length > 1 ? `-page${notebook.page + 1}` : "";
  const { data } = await request({ type: "export", ending, page: { ...fields, corrected } });
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  download(`${stem}${page}-inkwise${ending}`, new Blob([bytes]));
}

function recentRow(record) {
  const when = new Date(record.used).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const open = element("button", { onclick: () => openStored(record) }, record.name, element("small", {}, when));
  const onclick = () => confirm(`Delete “${record.name}” from this browser? This cannot be undone.`) && discard(record);
  return element("div", {}, open, element("button", { ariaLabel: `Delete ${record.name}`, onclick }, "×"));
}

const tryToOpen = (file) => file && openFile(file).catch(({ message }) => toast(message));

$("#open-menu").addEventListener("beforetoggle", async ({ newState }) => {
  if (newState === "open") $("#recent").replaceChildren(...(await store.list()).map(recentRow));
});
$("#file").onchange = ({ target }) => {
  tryToOpen(target.files[0]);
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
  tryToOpen(event.dataTransfer.files[0]);
};
