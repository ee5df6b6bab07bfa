// Keeps a session of the service in step with the sheet. After any break, the whole sheet is sent again.
import { toast } from "./dom.js";
import { mirror } from "./mirror.js";
import { edited, sheet, shown } from "./sheet.js";
import { signal } from "./signal.js";

const RETRY_MS = { lost: 1000, turnedAway: 5000 };

export const linkChanged = signal();
export const link = { state: "connecting", method: undefined }; // or "analysing", "live", "refused", "offline"

let socket;
let waiting = []; // a reply comes for each message, in order
let stale = true; // the session no longer holds the sheet
let wanted = false; // the sheet is to be sent again; one that was refused waits until it changes
let serial = 0;
const ids = new Map(); // by key; the service never takes an id twice, so a stroke that comes back gets a new one
const keyOf = (id) => id.split("/")[0];

function enter(state) {
  link.state = state;
  linkChanged();
}

/** Resolves to the service's reply, after those to all earlier messages. */
export function request(message) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Error("The service is not running. Your ink is safe.");
    socket.send(JSON.stringify(message));
    waiting.push({ resolve, reject });
  });
}

/** Resolves once the session holds the sheet and has answered for all of it. */
export async function synced() {
  do await request({ type: "edit" });
  while (wanted || link.state === "analysing");
  if (stale) throw new Error("The service could not analyse this page.");
}

export const idsOf = (keys) => [...keys].map((key) => ids.get(key));

function receive({ data }) {
  const reply = JSON.parse(data);
  const { resolve, reject } = waiting.shift() ?? {};
  if (reply.type === "change" && !stale) mirror.apply(reply, keyOf);
  if (reply.type === "error") reject?.(new Error(reply.message));
  else resolve?.(reply);
  catchUp();
}

function tell(message) {
  return request(message).catch((error) => {
    if (stale) return;
    stale = true;
    toast(error.message);
    enter("refused");
  });
}

/** The ties with these ids, whole, as the service takes them. */
function tiesNamed(names) {
  const ties = new Map();
  for (const { key, said } of names.size ? sheet.strokes.values() : []) {
    for (const [type, tie] of Object.entries(said?.ties ?? {})) {
      if (!names.has(tie)) continue;
      if (!ties.has(tie)) ties.set(tie, { type, strokes: [], name: type === "object" ? said.name : undefined });
      ties.get(tie).strokes.push(ids.get(key));
    }
  }
  return [...ties.values()];
}

function sendChanges(changes) {
  const edit = { type: "edit", add: {}, replace: {}, remove: [], pin: {} };
  const [released, ties] = [{}, new Set()];
  for (const [before, after] of changes) {
    if (!before) ids.set(after.key, `${after.key}/${serial++}`);
    const id = ids.get((after ?? before).key);
    if (!after) edit.remove.push(id);
    else if (after.ink !== before?.ink) edit[before ? "replace" : "add"][id] = after.ink;
    if (!after || after.said === before?.said) continue;
    edit.pin[id] = after.said?.kind ?? null;
    for (const tie of Object.values(after.said?.ties ?? {})) ties.add(tie);
    // Only letting go of a pin undoes a tie.
    if (after.said && Object.keys(before?.said?.ties ?? {}).some((level) => !after.said.ties?.[level]))
      released[id] = null;
  }
  if (Object.keys(released).length) tell({ type: "edit", pin: released });
  return tell({ ...edit, tie: tiesNamed(ties) });
}

/** Sends the whole sheet, once the replies about an earlier one are in: pages that are flicked past cost nothing. */
async function catchUp() {
  if (!wanted || waiting.length || socket?.readyState !== WebSocket.OPEN) return;
  wanted = stale = false;
  ids.clear();
  mirror.reset();
  if (link.state !== "connecting") enter("analysing");
  tell({ type: "open", method: link.method });
  await sendChanges(sheet.all.map((stroke) => [undefined, stroke]));
  if (!stale) enter("live");
}

function startOver() {
  wanted = stale = true;
  catchUp();
}

export function useMethod(method) {
  link.method = method;
  startOver();
}

export function connect() {
  socket = new WebSocket(new URL("live", location.href).href.replace(/^http/, "ws"));
  socket.onopen = startOver;
  socket.onmessage = receive;
  socket.onclose = ({ reason }) => {
    if (reason && link.state !== "offline") toast(reason);
    stale = true;
    enter("offline");
    for (const { reject } of waiting.splice(0)) reject(new Error("The connection was lost. Your ink is safe."));
    setTimeout(connect, reason ? RETRY_MS.turnedAway : RETRY_MS.lost);
  };
}

edited.on((changes) => (stale ? startOver() : sendChanges(changes)));
shown.on(() => {
  mirror.reset();
  startOver();
});
