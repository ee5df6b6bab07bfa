// Every button and key. A button has its command in `data-do`, with `data-value` and `data-keys`.
import { camera } from "./camera.js";
import { forget, labelled, mark, snap } from "./corrections.js";
import { $, $$, toast } from "./dom.js";
import { exportPage } from "./files.js";
import { overlays } from "./labels.js";
import { mirror } from "./mirror.js";
import { notebook, openBlank, openExample, turnTo } from "./notebook.js";
import { pressed } from "./pointer.js";
import { isReplaying, replay, stopReplay } from "./replay.js";
import { selection } from "./selection.js";
import { sheet } from "./sheet.js";
import { repaint, setView, visiblePanes } from "./stage.js";

const hasInk = () => sheet.strokes.size > 0;
const hasSelection = () => selection.keys.size > 0 && !selection.picking;
const snappable = () => (selection.picking ? [] : selection.groupsAt("object").filter((object) => object?.geometry));

function snapSelection() {
  const patches = snappable().map((object) => snap(sheet.pick(object.strokes), object));
  sheet.edit({ put: patches.flatMap(({ put }) => put), drop: patches.flatMap(({ drop }) => drop) });
  selection.set([]);
}

function clear() {
  sheet.edit({ drop: [...sheet.strokes.keys()] });
  toast("The page is cleared.", "Undo", () => sheet.undo());
}

function toggleOverlay(name) {
  if (!overlays.delete(name)) overlays.add(name);
  repaint();
}

// `run` acts, `can` enables the button and `on` presses it.
const duringReplay = {
  tool: { run: (tool) => ($("#stage").dataset.tool = tool), on: (tool) => $("#stage").dataset.tool === tool },
  view: { run: setView, on: (view) => $("#stage").dataset.view === view },
  overlay: { run: toggleOverlay, on: (name) => overlays.has(name) },
  zoom: { run: (factor) => camera.zoomBy(Number(factor)) },
  fit: { run: () => camera.fit() },
  replay: {
    run: () => (isReplaying() ? stopReplay() : replay()),
    can: () => hasInk() || isReplaying(),
    on: isReplaying,
  },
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
  export: { run: exportPage, can: hasInk },
  useLabels: {
    run: () => sheet.edit({ put: labelled(sheet.all, sheet.fields) }),
    can: () => Boolean(sheet.fields.kinds),
  },
  selectAll: { run: () => selection.set(visiblePanes()[0].strokes.map(({ key }) => key)) },
  deselect: { run: () => selection.set([]) },
  delete: { run: () => sheet.edit({ drop: [...selection.keys] }), can: hasSelection },
  mark: { run: (kind) => sheet.edit(mark(selection.strokes, kind)), can: hasSelection },
  merge: { run: () => selection.merge(), can: () => hasSelection() && mirror.kinds.size > 0 },
  split: { run: () => selection.split(), can: () => selection.canSplit },
  snap: { run: snapSelection, can: () => snappable().length > 0 },
  rename: { run: () => $("#name").select() },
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
window.onkeydown = (event) => {
  if (event.target.matches("input, select") || $("dialog[open], :popover-open")) return;
  if (event.key === " " && event.target === document.body) return holdSpace(true);
  const button = buttons.find(({ dataset }) => dataset.keys?.split(" ").includes(keyName(event)));
  if (!button) return;
  event.preventDefault();
  if (!pressed) press(button);
};
window.addEventListener("keyup", ({ key }) => key === " " && holdSpace(false));
window.onblur = () => holdSpace(false);
