// Starts the canvas, and keeps the bars around it up to date.
import { camera, viewMoved } from "./camera.js";
import { updateButtons } from "./commands.js";
import { $, $$, count, element, hidePageToast, percent, write } from "./dom.js";
import { resume } from "./library.js";
import { connect, link, linkChanged, useMethod } from "./link.js";
import { analysed, mirror } from "./mirror.js";
import { nameOf, notebook, recordChanged } from "./notebook.js";
import { pressChanged, pressed } from "./pointer.js";
import { prefer, preferences, preferred, recall, remember } from "./preferences.js";
import { isReplaying } from "./replay.js";
import { reading, readingChanged } from "./rest.js";
import { selected } from "./selection.js";
import { edited, sheet, shown } from "./sheet.js";
import { setView } from "./stage.js";

const STATES = {
  connecting: "Starting…",
  analysing: "Analysing…",
  live: "Live",
  refused: "Not analysed",
  silent: "Not answering · your ink is kept",
  offline: "Offline · your ink is kept",
};
const READING = { loading: "Loading the reader…", reading: "Reading…" };

function update() {
  const tally = (...levels) => levels.map((level) => count(mirror.ofType(level).length, level)).join(" · ");
  write("#text-tally", tally("word", "line"));
  write("#drawing-tally", tally("object", "figure"));
  $("#legend").hidden = !mirror.kinds.size;
  const isDrawing = Boolean(pressed) && !pressed.onButton;
  $("#welcome").hidden = sheet.strokes.size > 0 || isDrawing || isReplaying() || notebook.sheets.length !== 1;
  write("#status", (link.state === "live" && READING[reading.state]) || STATES[link.state]);
  $("#status").dataset.state = link.state;
  $("#no-reader").hidden = reading.state !== "absent";
  if (notebook.record) updateButtons();
}

function updatePages() {
  document.title = `${nameOf(notebook.record)} · inkwise`;
  $("#pages").hidden = $("#scope").hidden = notebook.sheets.length < 2;
  $("#pages output").value = `${notebook.page + 1} / ${notebook.sheets.length}`;
}

function updateSettings() {
  for (const box of $$("#settings-menu input")) box.checked = preferences[box.name];
}

function offerMethods({ method: own }) {
  const methods = [...$("#method").options].map(({ value }) => value);
  if (!methods.includes(own)) $("#method").append(element("option", {}, own));
  $("#method").value = link.method = methods.find((method) => method === preferences.methods[own]) ?? own;
  $("#method").onchange = ({ target }) => {
    prefer({ methods: { ...preferences.methods, [own]: target.value } });
    useMethod(target.value);
    target.blur();
  };
}

/** All that is on screen and not in the store, for a reload. */
function screenState() {
  const { view, tool } = $("#stage").dataset;
  return { camera, view, tool, colours: [...sheet.colours] };
}

function restoreScreen({ view, tool, colours, ...state }) {
  $("#stage").dataset.tool = tool;
  sheet.colours = new Map(colours);
  setView(view);
  camera.moveTo(state.camera);
}

for (const event of [shown, edited, analysed, selected, linkChanged, readingChanged, pressChanged]) event.on(update);
for (const event of [shown, recordChanged]) event.on(() => notebook.record && updatePages());
for (const event of [shown, edited]) event.on(hidePageToast);
preferred.on(updateSettings);
viewMoved.on(() => ($("#zoom").textContent = percent(camera.zoom / camera.natural)));
$("#settings-menu").onchange = ({ target }) => prefer({ [target.name]: target.checked });
window.onpagehide = () => remember("sessionStorage", "inkwise", { hash: location.hash, ...screenState() });

link.service = await fetch("info").then((response) => response.json());
offerMethods(link.service);
updateSettings();
await resume(link.service.file);
const beforeReload = recall("sessionStorage", "inkwise");
if (beforeReload?.hash === location.hash) restoreScreen(beforeReload);
document.body.inert = false;
connect();
