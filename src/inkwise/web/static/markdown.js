// The view that shows the page as Markdown beside the ink.
import { $, copy, write } from "./dom.js";
import { pageOf } from "./exporting.js";
import { isInStep, request } from "./link.js";
import { reading, rested } from "./rest.js";
import { sheet, shown } from "./sheet.js";
import { viewChanged } from "./stage.js";

let source = "";

function present({ text = "", html = "" }, note = "") {
  // The service renders it with raw HTML off, so what the user wrote stays text.
  if (text !== source) $("#markdown article").innerHTML = html;
  source = text;
  write("#markdown > p", note);
}

async function update() {
  if ($("#markdown").hidden || !isInStep() || !sheet.contents) return;
  if (!sheet.strokes.size) return present({}, "What you write appears here as text.");
  const asked = sheet;
  const reply = await request({ type: "markdown", ...pageOf(sheet) }).catch((error) => ({ error }));
  if (asked === sheet) present(reply, reply.error?.message ?? (reading.problem && "Without a reader, handwriting stays ink."));
}

export const copyMarkdown = () => copy(source);

rested.on(update);
viewChanged.on(update);
shown.on(() => present({}, "Reading…"));
