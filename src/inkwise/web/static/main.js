// Starts the canvas, and keeps the bars around it up to date.
import { camera, viewMoved } from "./camera.js";
import { updateButtons } from "./commands.js";
import { $, count, element, percent, toast } from "./dom.js";
import { useIndex } from "./inspector.js";
import { connect, link, linkChanged, useMethod } from "./link.js";
import { analysed, mirror } from "./mirror.js";
import { notebook, openBlank, resume } from "./notebook.js";
import { isReplaying } from "./replay.js";
import { selected } from "./selection.js";
import { edited, sheet, shown } from "./sheet.js";

const STATES = {
  connecting: "Starting…",
  analysing: "Analysing…",
  live: "Live",
  refused: "Not analysed",
  offline: "Offline · your ink is kept",
};

/** Even the same text again would cost a frame. */
function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

function update() {
  const tally = (...levels) => levels.map((level) => count(mirror.ofType(level).length, level)).join(" · ");
  write("#text-tally", tally("word", "line"));
  write("#drawing-tally", tally("object", "figure"));
  $("#legend").hidden = !mirror.kinds.size;
  $("#welcome").hidden = sheet.strokes.size > 0 || isReplaying() || notebook.sheets.length !== 1;
  write("#status", STATES[link.state]);
  $("#status").dataset.state = link.state;
  updateButtons();
}

function updatePages() {
  document.title = `${notebook.record.name} · inkwise`;
  $("#pages").hidden = notebook.sheets.length < 2;
  $("#pages output").value = `${notebook.page + 1} / ${notebook.sheets.length}`;
}

for (const event of [shown, edited, analysed, selected, linkChanged]) event.on(update);
shown.on(updatePages);
// A toast's button speaks of the page as it was.
for (const event of [shown, edited]) event.on(() => ($("#toast").hidden ||= Boolean($("#toast button"))));
viewMoved.on(() => ($("#zoom").textContent = percent(camera.zoom / camera.natural)));
$("#stage").addEventListener("pointerdown", () => ($("#welcome").hidden = true));
$("#stage").addEventListener("pointerup", update);
$("#method").onchange = ({ target }) => {
  useMethod(target.value);
  target.blur();
};
window.onpagehide = () => (sessionStorage[location.hash] = JSON.stringify(camera));

const service = await fetch("info").then((response) => response.json());
if (service.index) useIndex();
if (![...$("#method").options].some(({ value }) => value === service.method))
  $("#method").append(element("option", {}, service.method));
$("#method").value = link.method = service.method;
const viewBeforeReload = sessionStorage[location.hash];
await resume(service.file).catch(({ message }) => (toast(message), openBlank()));
if (viewBeforeReload) camera.moveTo(JSON.parse(viewBeforeReload));
document.body.inert = false;
connect();
