// Parses .mmd files as Mermaid does, and prints the nodes and links that it finds. Bad syntax throws.
import { readFileSync } from "node:fs";
import { JSDOM } from "jsdom";

const { window } = new JSDOM("");
Object.assign(globalThis, { window, document: window.document });
const { default: mermaid } = await import("mermaid");

for (const path of process.argv.slice(2)) {
  const text = readFileSync(path, "utf8");
  await mermaid.parse(text);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(text);
  const nodes = [...db.getVertices().values()].map(({ id, type, text }) => ({ id, type, text }));
  const links = db.getEdges().map(({ start, end, type, text }) => ({ start, end, type, text }));
  console.log(JSON.stringify({ nodes, links }));
}
window.close();
