// Every button and key. A button has its command in `data-do`, with `data-value` and `data-keys`.
import { camera } from "./camera.js";
import { forget, labelled, mark } from "./corrections.js";
import { $, $$, copy, toast } from "./dom.js";
import { canExport, exportAs } from "./exporting.js";
import { openExample } from "./files.js";
import { closeFind, openFind } from "./find.js";
import { selectedText } from "./inspector.js";
import { link } from "./link.js";
import { copyMarkdown } from "./markdown.js";
import { mirror } from "./mirror.js";
import { notebook, openBlank, turnTo } from "./notebook.js";
import { pressed } from "./pointer.js";
import { prefer, preferences } from "./preferences.js";
import { isReplaying, replay, stopReplay } from "./replay.js";
import { reading } from "./rest.js";
import { selection } from "./selection.js";
import { sheet } from "./sheet.js";
import { snapSelection, snappable } from "./snap.js";
import { setView, visiblePanes } from "./stage.js";

const hasInk = () => sheet.strokes.size > 0;
const hasSelection = () => selection.keys.size > 0 && !selection.picking;

function clear() {
  sheet.edit({ drop: [...sheet.strokes.keys()] });
  toast("The page is cleared.", { actions: { Undo: () => sheet.undo() }, ofPage: true });
}

function explainReader() {
  const message = `Handwriting is not read: ${reading.problem}`;
  toast(message, { stays: true, actions: { Copy: () => copy(reading.problem), Close: () => {} } });
}

function toggleOverlay(name) {
  const { overlays } = preferences;
  prefer({ overlays: overlays.includes(name) ? overlays.filter((other) => other !== name) : [...overlays, name] });
}

// `run` acts, `can` enables the button and `on` presses it.
const duringReplay = {
  tool: { run: (tool) => ($("#stage").dataset.tool = tool), on: (tool) => $("#stage").dataset.tool === tool },
  view: { run: setView, on: (view) => $("#stage").dataset.view === view },
  overlay: { run: toggleOverlay, on: (name) => preferences.overlays.includes(name) },
  zoom: { run: (factor) => camera.zoomBy(Number(factor)) },
  fit: { run: () => camera.fit() },
  replay: {
    run: () => (isReplaying() ? stopReplay() : replay()),
    can: () => hasInk() || isReplaying(),
    on: isReplaying,
  },
  explainReader: { run: explainReader },
  help: { run: () => $("#help").showModal() },
};
const commands = {
  ...duringReplay,
  undo: { run: () => sheet.undo(), can: () => sheet.past.length > 0 },
  redo: { run: () => sheet.redo(), can: () => sheet.future.length > 0 },
  clear: { run: clear, can: hasInk },
  turn: { run: (by) => turnTo(notebook.page + Number(by)), can: (by) => notebook.page + Number(by) in notebook.sheets },
  blank: { run: openBlank },
  browse: { run: () => $("#file").click() },
  example: { run: openExample },
  export: { run: exportAs, can: canExport },
  find: { run: openFind },
  closeFind: { run: closeFind },
  copy: { run: () => copy(selectedText()), can: () => selectedText() !== "" },
  copyMarkdown: { run: copyMarkdown },
  useLabels: {
    run: () => sheet.edit({ put: labelled(sheet.all, sheet.fields, { all: true }) }),
    can: () => Boolean(sheet.fields.kinds),
  },
  selectAll: { run: () => selection.set(visiblePanes()[0].strokes.map(({ key }) => key)) },
  deselect: { run: () => selection.set([]) },
  delete: { run: () => sheet.edit({ drop: [...selection.keys] }), can: hasSelection },
  mark: { run: (kind) => sheet.edit(mark(selection.strokes, kind)), can: hasSelection },
  merge: { run: () => selection.merge(), can: () => hasSelection() && mirror.kinds.size > 0 },
  mergeInto: { run: (level) => selection.mergeInto(level) },
  split: { run: () => selection.split(), can: () => selection.canSplit },
  snap: { run: snapSelection, can: () => link.state !== "offline" && snappable().length > 0 },
  rename: { run: () => $($("#naming").hidden ? "#text" : "#name").select() },
  forget: {
    run: () => sheet.edit(forget(selection.strokes)),
    can: () => hasSelection() && selection.strokes.some(({ said }) => said),
  },
};

const buttons = $$("[data-do]");

export function updateButtons() {
  for (const button of buttons) {
    const { can, on } = commands[button.dataset.do];
    if (can) button.disabled = !can(button.dataset.value);
    if (on) button.ariaPressed = on(button.dataset.value);
  }
}

async function press({ dataset: { do: name, value } }) {
  const { run, can } = commands[name];
  if (!(name in duringReplay)) stopReplay();
  if (can && !can(value)) return;
  try {
    const running = run(value);
    updateButtons();
    await running;
  } catch (error) {
    toast(error.message);
  }
}

function keyName({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  const modified = ctrlKey || metaKey;
  return `${modified ? "mod+" : ""}${modified && shiftKey ? "shift+" : ""}${altKey ? "alt+" : ""}${key?.toLowerCase()}`;
}

function holdSpace(held) {
  $("#stage").classList.toggle("panning", held);
}

for (const button of buttons) {
  button.onclick = ({ detail: byPointer }) => {
    if (byPointer) button.blur(); // or the space bar would press it again
    press(button);
  };
}
for (const menu of $$("[popover]")) {
  menu.onclick = ({ target }) => target.closest("button") && menu.hidePopover();
  menu.addEventListener("beforetoggle", () => {
    const { left, bottom } = $(`[popovertarget=${menu.id}]`).getBoundingClientRect();
    menu.style.setProperty("--left", `${left}px`);
    menu.style.top = `${bottom + 8}px`;
  });
}
$("#scope").onchange = updateButtons;
window.onkeydown = (event) => {
  const isTyping = event.target.matches("input, select") && keyName(event) !== "mod+f";
  if (isTyping || $("dialog[open], :popover-open")) return;
  if (keyName(event) === "mod+c" && String(getSelection())) return; // text that is marked in the Markdown view
  if (event.key === " " && event.target === document.body) return holdSpace(true);
  const button = buttons.find(({ dataset }) => dataset.keys?.split(" ").includes(keyName(event)));
  if (!button) return;
  event.preventDefault();
  if (!pressed) press(button);
};
window.addEventListener("keyup", ({ key }) => key === " " && holdSpace(false));
window.onblur = () => holdSpace(false);
