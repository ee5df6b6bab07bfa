// The user's choices, which this browser remembers.
import { signal } from "./signal.js";

const DEFAULTS = {
  fingerDraws: true,
  penSeen: false,
  scratchOut: true,
  holdToSnap: true,
  overlays: ["name", "text", "figure"],
  methods: {}, // the one chosen, by the service's own: a new --method is a new choice
};

export const preferred = signal();

/** What `storage` holds under that name. A browser may refuse storage altogether, and the canvas then does without. */
export function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

export function remember(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {
    // The choice then lasts as long as the page.
  }
}

export const preferences = { ...DEFAULTS, ...recall("localStorage", "inkwise") };

export function prefer(choices) {
  Object.assign(preferences, choices);
  remember("localStorage", "inkwise", { ...recall("localStorage", "inkwise"), ...choices });
  preferred();
}
