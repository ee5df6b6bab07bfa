export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

/** A new element. Strings among the children stay text. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** An SVG element with these attributes. */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const icon = (name) => svg("svg", {}, svg("use", { href: `#i-${name}` }));

/** Even the same text again would cost a frame. */
export function write(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

const TOAST_MS = 8000;
let hideToast = () => {};
let toastIsOfPage = false;

/**
 * Shows a message for a while, with a button for each of the `actions`, and returns the function that hides it.
 * One that `stays` waits for that. One `ofPage` speaks of the page as it is, and goes with the next edit.
 */
export function toast(message, { actions = {}, stays = false, ofPage = false } = {}) {
  const hide = () => hideToast === hide && ($("#toast").hidden = true);
  const button = ([label, action]) => element("button", { onclick: () => (hide(), action()) }, label);
  $("#toast").replaceChildren(message, ...Object.entries(actions).map(button));
  $("#toast").hidden = false;
  [hideToast, toastIsOfPage] = [hide, ofPage];
  if (!stays) setTimeout(hide, TOAST_MS);
  return hide;
}

export const hidePageToast = () => toastIsOfPage && hideToast();

/** Puts text on the clipboard. Unlike `navigator.clipboard`, this works on a tablet that is served over plain HTTP. */
export function copy(text) {
  const oncopy = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", oncopy);
  toast(document.execCommand("copy") ? "Copied." : "This browser does not allow copying.");
  document.removeEventListener("copy", oncopy);
}

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
