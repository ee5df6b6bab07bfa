// The report's search box: keeps the pages that have every word, and lights up the lines and drawings that do.
const SHORT = 4; // letters; as in `find`, such a term must start a word
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ", ß: "ss", "'": "", "’": "" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;

const box = document.querySelector("input[type=search]");
const count = document.querySelector("output");
let pages;
let matches = [];

/** The words of a text, each after one space, without case and accents. A Chinese character is a word. */
function fold(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").normalize("NFC").toLowerCase();
  const plain = [...bare].map((letter) => PLAIN[letter] ?? letter).join("");
  const words = plain.replace(UNSPACED, " $& ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.map((word) => ` ${word}`).join("");
}

function termsOf(query) {
  const terms = (query.match(/["“„«][^"“”»]*["“”»]?|[^\s"“”„«»]+/g) ?? []).map(fold).filter(Boolean);
  return terms.map((term) => (term.trim().length > SHORT ? term.trim() : term));
}

function readPage(section) {
  const titles = [...section.querySelectorAll(".lines title, .figures title, .objects title")];
  const groups = titles.map((title) => ({ element: title.parentNode, text: fold(title.textContent.split("\n")[0]) }));
  const rows = [...section.querySelectorAll("li")].map((element) => ({ element, text: fold(element.textContent) }));
  // The rows are joined, since a phrase may run on into the next.
  const text = [rows.map((row) => row.text).join(""), ...groups.map((group) => group.text)].join("\n");
  return { section, items: [...rows, ...groups], text };
}

function search() {
  pages ??= [...document.querySelectorAll("section")].map(readPage);
  const terms = termsOf(box.value);
  for (const { section, items, text } of pages) {
    section.hidden = !terms.every((term) => text.includes(term));
    for (const item of items) item.element.classList.toggle("match", terms.some((term) => item.text.includes(term)));
    // Typed text is not in the picture.
    section.querySelector("details")?.toggleAttribute("open", Boolean(section.querySelector(".typed.match")));
  }
  matches = [...document.querySelectorAll("section:not([hidden]) :is(g, .typed).match")];
  const shown = pages.filter((page) => !page.section.hidden).length;
  const hint = document.querySelector(".unread") ? "; handwriting is searched in a report made with --read" : "";
  count.value = terms.length ? `${shown} of ${pages.length} pages${hint}` : "";
}

box.addEventListener("input", search);
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !matches.length) return;
  matches.push(matches.shift());
  matches.at(-1).scrollIntoView({ block: "center" });
});
