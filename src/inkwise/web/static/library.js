// The drawings that this browser keeps, as the Open menu lists them.
import { $, element, icon, svg, toast } from "./dom.js";
import { openServiceFile } from "./files.js";
import { boxAround, extent } from "./geometry.js";
import { amend, nameOf, notebook, openBlank, openStored, recordChanged, when } from "./notebook.js";
import * as store from "./store.js";

const DELETED_FOR_MS = 7 * 24 * 3600 * 1000; // how long a deleted drawing can be restored
const THUMBNAIL = { size: 100, points: 3000 };

/** The first page that has ink, as an SVG path in a square. */
function thumbnailOf({ entries }) {
  const strokes = entries.find(({ put }) => put.length)?.put ?? [];
  const box = boxAround(strokes);
  const scale = THUMBNAIL.size / (extent(box) || 1);
  const place = (value, axis) => Math.round(THUMBNAIL.size / 2 + (value - (box[axis] + box[axis + 2]) / 2) * scale);
  const step = Math.ceil(strokes.reduce((sum, { ink }) => sum + ink.x.length, 0) / THUMBNAIL.points);
  const path = ({ ink: { x, y, shape } }) =>
    x.flatMap((_, i) => (shape || i % step === 0 || i === x.length - 1 ? `${place(x[i], 0)} ${place(y[i], 1)}` : []));
  return strokes.map((stroke) => `M${path(stroke).join(" ")}`).join("");
}

/** An edit only drops the thumbnail, which is made again when it is next wanted. */
async function fillThumbnail(path, record) {
  if (typeof record.thumbnail !== "string") {
    const stored = await store.load(record.id);
    record.thumbnail = stored ? thumbnailOf(stored) : "";
    store.update(record.id, { thumbnail: record.thumbnail });
  }
  path.setAttribute("d", record.thumbnail);
}

async function discard(record) {
  const wasOpen = record.id === notebook.record.id;
  await amend(record, { deleted: Date.now() });
  const undo = () => amend(record, { deleted: null }).then(() => wasOpen && openStored(record));
  toast(`“${nameOf(record)}” is deleted.`, { actions: { Undo: undo } });
}

function rename(record, row) {
  const input = element("input", { value: nameOf(record), maxLength: 200, ariaLabel: "Name of the drawing" });
  input.onblur = () => (input.value === nameOf(record) ? list() : amend(record, { name: input.value.trim() }));
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") input.value = nameOf(record);
    if (key === "Enter" && !isComposing) input.blur();
  };
  row.replaceChildren(input);
  input.select();
}

function rowFor(record) {
  const [name, path, row] = [nameOf(record), svg("path", {}), element("div", { className: "drawing" })];
  const action = (label, picture, act) => {
    const onclick = (event) => {
      event.stopPropagation(); // the menu stays open
      act();
    };
    return element("button", { title: label, ariaLabel: `${label}: ${name}`, onclick }, icon(picture));
  };
  const open = element(
    "button",
    { disabled: Boolean(record.deleted), onclick: () => openStored(record) },
    svg("svg", { class: "thumbnail", viewBox: "-8 -8 116 116" }, path),
    element("span", {}, element("b", {}, name), element("small", {}, when(record.used))),
  );
  if (record.deleted) {
    const restore = action("Restore", "undo", () => amend(record, { deleted: null }));
    row.append(open, restore, action("Delete for good", "close", () => store.remove(record.id).then(list)));
  } else {
    row.append(open, action("Rename", "pen", () => rename(record, row)), action("Delete", "clear", () => discard(record)));
  }
  fillThumbnail(path, record);
  return row;
}

async function list() {
  const records = await store.list();
  $("#recent").replaceChildren(...records.filter(({ deleted }) => !deleted).map(rowFor));
  $("#deleted").replaceChildren(...records.filter(({ deleted }) => deleted).map(rowFor));
}

/** Opens what a reload had open, or else the file on the command line, or else the last drawing. */
export async function resume(serviceHasFile) {
  const [id, page] = location.hash.slice(1).split("/");
  const all = await store.list();
  for (const record of all) if (record.deleted && record.deleted < Date.now() - DELETED_FOR_MS) store.remove(record.id);
  const records = all.filter(({ deleted }) => !deleted);
  const reloaded = records.find((record) => record.id === id);
  if (reloaded) await openStored(reloaded, { page: Number(page) - 1 || 0 });
  else if (serviceHasFile) await openServiceFile().catch(({ message }) => toast(message));
  else if (records.length && !id) await openStored(records[0]);
  if (!notebook.record) openBlank();
}

$("#open-menu").addEventListener("beforetoggle", ({ newState }) => newState === "open" && list());
recordChanged.on(() => $("#open-menu").matches(":popover-open") && !$("#recent input:focus") && list());
