// Migrates and validates .tldr files as tldraw does, and prints the parent of each shape. A bad record throws.
import { readFileSync } from "node:fs";
import { Store } from "@tldraw/store";
import { createTLSchema } from "@tldraw/tlschema";

for (const path of process.argv.slice(2)) {
  const file = JSON.parse(readFileSync(path, "utf8"));
  const schema = createTLSchema();
  const records = Object.fromEntries(file.records.map((record) => [record.id, record]));
  const store = new Store({ schema, props: { defaultName: "", assets: {}, onMount() {} } });
  const migrated = schema.migrateStoreSnapshot({ store: records, schema: file.schema });
  if (migrated.type !== "success") throw new Error(`${path}: ${migrated.reason}`);
  const shapes = Object.values(migrated.value).filter((record) => record.typeName === "shape");
  for (const shape of shapes) {
    schema.validateRecord(store, shape, "initialize", null);
    if (!migrated.value[shape.parentId]) throw new Error(`${shape.id} has no parent`);
  }
  for (const binding of Object.values(migrated.value).filter((record) => record.typeName === "binding")) {
    schema.validateRecord(store, binding, "initialize", null);
    if (!migrated.value[binding.fromId] || !migrated.value[binding.toId]) throw new Error(`${binding.id} is loose`);
  }
  console.log(JSON.stringify(Object.fromEntries(shapes.map((shape) => [shape.id, shape.parentId]))));
}
