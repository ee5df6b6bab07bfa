// The report's search box: keeps the pages that have every word, and lights up the lines and drawings that do.
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/ß/g, "ss");
const box = document.querySelector("input[type=search]");
const count = document.querySelector("output");
let pages;

function readPages() {
  return [...document.querySelectorAll("section")].map((section) => {
    const titles = section.querySelectorAll(".lines title, .figures title, .objects title");
    const groups = [...titles].map((title) => [title.parentNode, fold(title.textContent.split("\n")[0])]);
    const written = [...section.querySelectorAll("h2, li")].map((element) => fold(element.textContent));
    return { section, groups, text: [...written, ...groups.map(([, text]) => text)].join(" ") };
  });
}

box.addEventListener("input", () => {
  pages ??= readPages();
  const terms = [...fold(box.value).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((match) => match[1] ?? match[0]);
  for (const { section, groups, text } of pages) {
    section.hidden = !terms.every((term) => text.includes(term));
    for (const [group, name] of groups) group.classList.toggle("match", terms.some((term) => name.includes(term)));
  }
  const shown = pages.filter((page) => !page.section.hidden).length;
  count.value = terms.length ? `${shown} of ${pages.length} pages` : "";
});
