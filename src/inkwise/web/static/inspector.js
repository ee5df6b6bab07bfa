// The card that describes the selection and takes its corrections.
import { camera } from "./camera.js";
import { givenName, rename } from "./corrections.js";
import { $, $$, count, element, percent } from "./dom.js";
import { boxAround } from "./geometry.js";
import { idsOf, link, request } from "./link.js";
import { analysed, mirror } from "./mirror.js";
import { selected, selection } from "./selection.js";
import { sheet } from "./sheet.js";

const SVG = "http://www.w3.org/2000/svg";
const CARD_PIXELS = 280;
const QUESTIONS = { merge: "Tap or circle what belongs with it.", split: "Tap or circle the part to split off." };

let described; // the group on the card, so that a name being typed is not overwritten
let hasIndex = false;

export const useIndex = () => (hasIndex = true);

function giveName(name) {
  sheet.edit(rename(selection.strokes, name.trim()));
  $("#name").blur();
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
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  picture.setAttribute("viewBox", "-10 -10 220 220");
  path.setAttribute("d", lines.map((line) => `M${line.join("L")}`).join(""));
  picture.append(path);
  const title = `${words.join(", ")}: ${percent(similarity)} alike`;
  return element("button", { title, onclick: () => giveName(words[0]) }, picture, element("span", {}, words[0]));
}

async function showNearest(object) {
  const reply = await request({ type: "nearest", strokes: idsOf(selection.keys) }).catch(() => null);
  if (!reply || described !== object) return;
  $("#nearest div").replaceChildren(...reply.drawings.map(thumbnail));
  $("#nearest").hidden = false;
}

function describe(object) {
  described = object;
  $("#naming").hidden = !object;
  $("#nearest").hidden = true;
  if (!object) return;
  $("#name").value = givenName(selection.strokes) ?? object.name ?? "";
  $("#alternatives").replaceChildren(...object.alternatives.filter(([, share]) => share >= 0.005).map(alternative));
  if (hasIndex && link.state === "live") showNearest(object);
}

function update() {
  const { keys, picking } = selection;
  $("#inspector").hidden = !keys.size && !picking;
  const group = picking?.group ?? selection.group;
  const object = !picking && group?.type === "object" ? group : undefined;
  if (object !== described) describe(object);
  if ($("#inspector").hidden) return;
  $("#inspector").style.setProperty(
    "--colour",
    group?.type === "figure" || !group ? "#7b8294" : mirror.colour(group.strokes[0]),
  );
  $("#inspector h2").textContent = group?.category?.replace("thing", "object") ?? group?.type ?? "selection";
  $("#inspector header span").textContent = count(group?.strokes.length ?? keys.size, "stroke");
  $("#question").textContent = QUESTIONS[picking?.verb] ?? "";
  for (const button of $$("[data-do=mark]")) button.ariaPressed = button.dataset.value === selection.kind;
}

/** Moves the card to the left if it would hide the selection, which a second tap must reach. */
function dodge() {
  if (!selection.keys.size || selection.picking) return;
  const [left, , right] = camera.boxToScreen(boxAround(selection.strokes));
  const isSplit = $("#stage").offsetWidth > 2 * camera.size[0];
  $("#inspector").classList.toggle("left", !isSplit && right > camera.size[0] - CARD_PIXELS && left > CARD_PIXELS);
}

/** Offers the recogniser's own names while one is typed. */
async function suggestNames() {
  const names = await fetch("names").then((response) => response.json());
  $("#names").replaceChildren(...names.map((value) => element("option", { value })));
}

$("#name").onchange = ({ target }) => giveName(target.value);
$("#name").onkeydown = ({ key, target, isComposing }) => {
  if (key === "Escape") describe(described);
  if (key === "Escape" || (key === "Enter" && !isComposing)) target.blur();
};
$("#name").addEventListener("focus", () => suggestNames().catch(() => {}), { once: true });
// A typed name must land before a press elsewhere changes the selection.
$("#stage").addEventListener("pointerdown", () => $("#name").blur(), { capture: true });
selected.on(update);
selected.on(dodge);
analysed.on(update);
