import js from "@eslint/js";
import globals from "globals";

// Files that are older than this check are left out of it.
const OLDER = [
  "src/inkwise/web/static/{camera,commands,corrections,dom,files,geometry,inspector,labels,link,main,mirror}.js",
  "src/inkwise/web/static/{notebook,paint,pane,pointer,replay,selection,sheet,signal,stage,store,tools}.js",
  "tests/formats/apps/check_{excalidraw,tldraw}.js",
];

export default [
  { ignores: [".venv/", "build/", "dist/", ...OLDER] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
