// Restores .excalidraw files as Excalidraw does, and prints the elements that result.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { JSDOM, VirtualConsole } from "jsdom";

// The package is built for bundlers and browsers, so it gets one of each.
const bundle = buildSync({
  stdin: {
    contents: 'import { restore } from "@excalidraw/excalidraw"; window.restore = restore;',
    resolveDir: fileURLToPath(new URL(".", import.meta.url)),
  },
  bundle: true,
  write: false,
  external: ["@excalidraw/mermaid-to-excalidraw"],
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "error",
});
const options = { runScripts: "outside-only", url: "file:///", virtualConsole: new VirtualConsole() };
const { window } = new JSDOM("", options);
window.HTMLCanvasElement.prototype.getContext = () => ({ filter: "" });
window.FontFace = class {};
window.eval(bundle.outputFiles[0].text);

for (const path of process.argv.slice(2)) {
  const scene = window.JSON.parse(readFileSync(path, "utf8"));
  console.log(JSON.stringify(window.restore(scene, null, null, { repairBindings: true }).elements));
}
window.close();
