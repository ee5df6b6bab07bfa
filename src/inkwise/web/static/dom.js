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

let toastTimer;

/** Shows a message for a while, with a button if `label` and `action` are given. */
export function toast(message, label, action) {
  const hide = () => ($("#toast").hidden = true);
  const onclick = () => (hide(), action());
  $("#toast").replaceChildren(message, label ? element("button", { onclick }, label) : "");
  $("#toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, 8000);
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
