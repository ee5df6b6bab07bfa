// Keeps the card off the selection, which the user must see and a second tap must reach.
import { camera } from "./camera.js";
import { $ } from "./dom.js";
import { boxAround, grow, holds, overlap } from "./geometry.js";
import { selection } from "./selection.js";
import { visiblePanes } from "./stage.js";

const PLACES = ["top right", "top left", "bottom right", "bottom left"];
const MARGIN = { selection: 14, view: 28 }; // pixels
const CROWDED = 0.15; // the share of the pane from which the card is worth moving the view for

let lastPress = [-1, -1];

const area = (box) => overlap(box, box);

/** The card's box in the pixels of the first pane, once it is in that place. */
function cardAt(place) {
  $("#inspector").dataset.place = place;
  const [card, pane] = [$("#inspector"), visiblePanes()[0].element].map((each) => each.getBoundingClientRect());
  return [card.left - pane.left, card.top - pane.top, card.right - pane.left, card.bottom - pane.top];
}

/** The largest part of the pane beside the card and clear of the bars. */
function roomBeside([left, top, right, bottom]) {
  const [, high, width, low] = camera.room;
  const rooms = [
    [0, high, left, low],
    [right, high, width, low],
    [0, high, width, top],
    [0, bottom, width, low],
  ];
  return rooms.reduce((best, room) => (area(room) > area(best) ? room : best));
}

export function dodge() {
  if (!selection.keys.size || selection.picking?.verb === "split") return;
  const wanted = boxAround(selection.strokes);
  const box = grow(camera.boxToScreen(wanted), MARGIN.selection);
  const cost = (card) => overlap(card, box) + (holds(card, lastPress) ? area(card) : 0);
  const costs = PLACES.map((place) => cost(cardAt(place)));
  const card = cardAt(PLACES[costs.indexOf(Math.min(...costs))]);
  const isCrowded = area(card) > CROWDED * camera.size[0] * camera.size[1];
  if (overlap(card, box) && isCrowded && visiblePanes().length === 1)
    camera.bring(wanted, grow(roomBeside(card), -MARGIN.view));
}

$("#stage").addEventListener("pointerdown", ({ clientX, clientY }) => {
  const { left, top } = visiblePanes()[0].element.getBoundingClientRect();
  lastPress = [clientX - left, clientY - top];
});
