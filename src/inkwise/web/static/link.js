// Keeps a session of the service in step with the sheet on screen. After any break, the sheet is sent again.
import { Connection, UNREACHABLE } from "./connection.js";
import { toast } from "./dom.js";
import { editFor, keepsOrder, openingFor, printsOf } from "./messages.js";
import { mirror } from "./mirror.js";
import { edited, sheet, shown } from "./sheet.js";
import { signal } from "./signal.js";
import * as store from "./store.js";

const RETRY_MS = { lost: 1000, turnedAway: 5000 };
const SLOW_MS = 500; // an edit that takes longer shows in the status
const HEARTBEAT_MS = 5000;
const FEW_STROKES = 100; // whose analysis is stored after every edit; that of more waits for the pen to rest

export const linkChanged = signal();
export const textCame = signal(); // ({unread, loading, problem}), once the mirror has it
export const link = {
  state: "connecting", // or "analysing", "live", "refused", "silent", "offline"
  method: undefined,
  service: {}, // its /info
};

let connection;
let phase = "connecting"; // the state, but for silence
// Once the sheet is sent: {sheet, setup, prints, known (keys), unanswered (edits), isOpen, isRestored, kept (what is stored)}
let session = null;
let round = 0; // of sending the whole sheet; a later one takes over
let slowTimer;
let waiters = [];

/** All that decides an analysis besides the ink. */
export const setup = () => JSON.stringify([link.service.version, link.service.settings, link.method]);

function enter(next = phase) {
  phase = next;
  const state = connection?.isSilent && !["offline", "connecting"].includes(phase) ? "silent" : phase;
  if (state !== link.state) {
    link.state = state;
    linkChanged();
  }
  const problem = { offline: UNREACHABLE, refused: "The service could not analyse this page." }[phase];
  if (!problem && !isInStep()) return;
  for (const { resolve, reject } of waiters) problem ? reject(new Error(problem)) : resolve();
  waiters = [];
}

/** Whether the mirror shows the sheet as it is now. */
export const isInStep = () => session?.sheet === sheet && !session.unanswered;

/** Resolves once the mirror shows the sheet that is then on screen. It sends nothing, so any number may wait. */
export function synced() {
  return new Promise((resolve, reject) => {
    waiters.push({ resolve, reject });
    enter();
  });
}

/** Resolves to the service's reply. A change in it goes to the mirror, unless the session has moved on. */
export async function request(message) {
  const asked = session;
  const reply = await connection.request(message);
  if (reply.type !== "change" || asked !== session || !session) return reply;
  if (message.type === "open") mirror.reset();
  session.isOpen = true;
  mirror.apply(reply);
  return reply;
}

async function tell(message) {
  const told = session;
  if (!told.unanswered++ && phase === "live") slowTimer = setTimeout(enter, SLOW_MS, "analysing");
  const error = await request(message).then(() => null, (failure) => failure);
  if (told !== session || (--told.unanswered && !error)) return;
  clearTimeout(slowTimer);
  if (!error) {
    if (sheet.strokes.size <= FEW_STROKES || !(told.kept || told.isRestored)) keepAnalysis();
    return enter("live");
  }
  session = null;
  if (told.isRestored) return startOver({ afresh: true });
  toast(error.message);
  enter("refused");
}

/** The sheet's analysis as the store has it, if it was made as one would be now. */
export async function keptAnalysis({ id }) {
  const kept = id && (await store.loadAnalysis(id));
  return kept?.setup === setup() ? kept : undefined;
}

/** Stores the session's analysis, so that the page comes back as it was. */
export async function keepAnalysis() {
  const { id, contents } = session?.sheet ?? {};
  if (!id || !session.known.size || session.kept === (contents ?? session.prints)) return;
  session.kept = contents ?? session.prints;
  const facts = { setup: session.setup, prints: session.prints, contents };
  const reply = await connection.request({ type: "save" }).catch(() => null);
  if (reply) await store.saveAnalysis(id, { ...facts, saved: reply.saved });
}

/** The messages that start another session on a sheet as it is now, with the analysis that the user has seen. */
export async function openingOf(wanted) {
  if (session?.sheet !== wanted) return openingFor(wanted, link.method, await keptAnalysis(wanted));
  const { saved } = await connection.request({ type: "save" });
  return [{ type: "open", method: link.method, saved }];
}

async function startOver({ afresh = false } = {}) {
  const own = ++round;
  const keeping = keepAnalysis();
  session = null;
  clearTimeout(slowTimer);
  if (!connection?.isOpen) return;
  if (phase !== "connecting") enter("analysing");
  // Replies about an earlier sheet come first, so pages that are flicked past cost nothing.
  await Promise.all([keeping, connection.answered]);
  const kept = own === round && !afresh ? await keptAnalysis(sheet) : undefined;
  if (own !== round) return;
  const opening = openingFor(sheet, link.method, kept);
  const [known, prints] = [new Set(sheet.strokes.keys()), printsOf(sheet)];
  session = { sheet, setup: setup(), known, prints, unanswered: 0, isRestored: "saved" in opening[0] };
  sheet.contents = null;
  opening[0].read = true;
  opening.forEach(tell);
}

function takeText(message) {
  if (!session?.isOpen) return; // it is of the sheet before
  if (Object.keys(message.groups).length) mirror.apply(message);
  textCame(message);
}

function sendChanges(changes) {
  if (phase === "refused") return startOver();
  if (!session) return; // the whole sheet is about to be sent
  if (!keepsOrder(changes, session.known, sheet)) return startOver();
  for (const [, after] of changes) if (after) session.known.add(after.key);
  session.prints = printsOf(sheet);
  tell(editFor(changes, sheet));
}

export function useMethod(method) {
  link.method = method;
  startOver();
}

export function connect() {
  const onClose = (reason) => {
    if (reason && phase !== "offline") toast(reason);
    session = null;
    round++;
    clearTimeout(slowTimer);
    enter("offline");
    setTimeout(connect, reason ? RETRY_MS.turnedAway : RETRY_MS.lost);
  };
  connection = new Connection({ onClose, onSilence: () => enter(), onText: takeText });
  connection.opened.then(() => startOver()).catch(() => {});
}

// A service that has frozen, or a network that has gone, closes nothing: only a question finds that out.
setInterval(() => connection?.isIdle && connection.request({ type: "ping" }).catch(() => {}), HEARTBEAT_MS);
edited.on(sendChanges);
shown.on(() => {
  mirror.reset();
  startOver();
});
