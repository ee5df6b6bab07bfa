// The card that describes the selection and takes its corrections.
import { correct, given } from "./corrections.js";
import { dodge } from "./dodge.js";
import { $, $$, count, element, percent, svg, write } from "./dom.js";
import { link, request } from "./link.js";
import { analysed, mirror } from "./mirror.js";
import { selected, selection } from "./selection.js";
import { sheet } from "./sheet.js";

const QUESTIONS = { merge: "Tap or circle what belongs with it.", split: "Tap or circle the part to split off." };
const MIXED = "This is handwriting and drawing. Merge it into what?";
const WORTH_OFFERING = 0.005;

let described = null; // the object on the card

/** The line that holds all of the selection, if one does. */
function selectedLine() {
  const lines = selection.groupsAt("line");
  return lines.length === 1 && selection.level !== "figure" ? lines[0] : undefined;
}

/** The figure that is selected whole, even if by a lasso. */
function selectedFigure() {
  const [figure, ...others] = selection.groupsAt("figure");
  return !others.length && figure?.strokes.length === selection.keys.size ? figure : undefined;
}

/** The selected handwriting as text: lines whole, or the words of them that are selected. */
export function selectedText() {
  const isSelected = ({ strokes }) => strokes.every((key) => selection.keys.has(key));
  const words = (line) => mirror.wordsOf(line).filter((word) => word.text && isSelected(word));
  const textOf = (line) => (isSelected(line) ? line.text : words(line).map(({ text }) => text).join(" "));
  const lines = selection.groupsAt("line").filter(Boolean);
  return lines.sort((a, b) => a.box[1] - b.box[1]).map(textOf).filter(Boolean).join("\n");
}

function giveName(name) {
  sheet.edit(correct(selection.strokes, "object", { name: name.trim() }));
  $("#name").blur();
}

function correctLine(fields) {
  const line = selectedLine();
  const strokes = sheet.pick(line.strokes);
  // A line that was retyped may have grown since.
  sheet.edit(correct(strokes, "line", { text: given(strokes, "line").text && line.text, ...fields }));
}

function correctFigure(fields) {
  sheet.edit(correct(selection.strokes, "figure", fields));
  selection.set(selection.keys, "figure");
}

function alternative([name, share]) {
  const row = element(
    "button",
    { title: `Name it ${name}`, onclick: () => giveName(name) },
    element("span", {}, name),
    percent(share),
  );
  row.style.setProperty("--share", percent(share));
  return row;
}

function thumbnail({ words, similarity, lines }) {
  const path = svg("path", { d: lines.map((line) => `M${line.join("L")}`).join("") });
  const picture = svg("svg", { viewBox: "-10 -10 220 220" }, path);
  const title = `${words.join(", ")}: ${percent(similarity)} alike`;
  return element("button", { title, onclick: () => giveName(words[0]) }, picture, element("span", {}, words[0]));
}

async function showNearest(object) {
  const reply = await request({ type: "nearest", strokes: [...selection.keys] }).catch(() => null);
  if (!reply || described !== object) return;
  $("#nearest div").replaceChildren(...reply.drawings.map(thumbnail));
  $("#nearest").hidden = false;
}

/** What the user is typing is not overwritten. */
function fill(selector, value) {
  if (document.activeElement !== $(selector)) $(selector).value = value ?? "";
}

function describeObject(object) {
  $("#naming").hidden = !object;
  fill("#name", object?.name);
  fill("#mark", object?.category === "mark" ? object.name : "");
  if (object === described) return;
  described = object;
  $("#nearest").hidden = true;
  if (!object) return;
  const worthOffering = object.alternatives.filter(([, share]) => share >= WORTH_OFFERING);
  $("#alternatives").replaceChildren(...worthOffering.map(alternative));
  if (link.service.index && link.state === "live") showNearest(object);
}

function describeLine(line) {
  $("#wording").hidden = !line;
  fill("#text", line?.text);
  fill("#role", line?.role ?? "plain");
  $("#cell").hidden = !line || mirror.holding(line.strokes[0], "figure")?.name !== "table";
  $$("#cell input").forEach(({ id }, axis) => fill(`#${id}`, line?.cell && line.cell[axis] + 1));
}

/** `group` is a figure, or none for ink that may be made one. */
function describeFigure(isOffered, group) {
  $("#figuring").hidden = !isOffered;
  fill("#figure", group?.name);
  $("#size").hidden = group?.name !== "table";
  fill("#rows", group?.rows);
  fill("#columns", group?.columns);
}

function update() {
  const { keys, picking, isAskingLevel } = selection;
  $("#inspector").hidden = !keys.size && !picking;
  const group = picking?.group ?? selection.group;
  const isAsking = Boolean(picking) || isAskingLevel;
  describeObject(!isAsking && group?.type === "object" ? group : undefined);
  if ($("#inspector").hidden) return;
  const line = isAsking ? undefined : selectedLine();
  describeLine(line);
  describeFigure(!isAsking && !line && (group ? group.type === "figure" : keys.size > 1), selectedFigure());
  $("#inspector").style.setProperty(
    "--colour",
    group?.type === "figure" || !group ? "#7b8294" : mirror.colour(group.strokes[0]),
  );
  write("#inspector h2", group?.category?.replace("thing", "object") ?? group?.type ?? "selection");
  write("#inspector header span", count(group?.strokes.length ?? keys.size, "stroke"));
  write("#question", isAskingLevel ? MIXED : (QUESTIONS[picking?.verb] ?? ""));
  $("#levels").hidden = !isAskingLevel;
  $("#kinds").hidden = isAsking;
  for (const button of $$("[data-do=mark]")) button.ariaPressed = button.dataset.value === selection.kind;
}

/** Offers the recogniser's own names while one is typed. */
async function suggestNames() {
  const names = await fetch("names").then((response) => response.json());
  $("#names").replaceChildren(...names.map((value) => element("option", { value })));
}

const numberIn = (selector) => ($(selector).validity.valid && $(selector).valueAsNumber) || null;
const onChange = {
  name: giveName,
  mark: giveName,
  text: (text) => correctLine({ text: text.trim() }),
  role: (role) => correctLine({ role }),
  row: () => correctLine({ cell: ["#row", "#column"].map((selector) => (numberIn(selector) ?? 1) - 1) }),
  figure: (name) => correctFigure({ name, rows: null, columns: null }),
  rows: () => correctFigure({ name: "table", rows: numberIn("#rows"), columns: numberIn("#columns") }),
};
Object.assign(onChange, { column: onChange.row, columns: onChange.rows });

for (const field of $$("#inspector :is(input, select)")) {
  let before;
  field.onfocus = () => (before = field.value);
  field.onchange = () => {
    onChange[field.id](field.value);
    if (field.matches("select")) field.blur(); // the keys are the canvas's again
  };
  field.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") field.value = before;
    if (key === "Escape" || (key === "Enter" && !isComposing && field.matches("input"))) field.blur();
  };
}
$("#name").addEventListener("focus", () => suggestNames().catch(() => {}), { once: true });
// What was typed must land before a press elsewhere changes the selection.
$("#stage").addEventListener("pointerdown", () => $("input:focus")?.blur(), { capture: true });
for (const event of [selected, analysed]) event.on(update);
selected.on(dodge);
