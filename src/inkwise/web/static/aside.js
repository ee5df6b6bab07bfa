// Work on whole pages in a session of its own, so that the pen never waits for it and a page turn cannot disturb it.
import { Connection } from "./connection.js";
import { openingOf } from "./link.js";

/** Resolves to what `work(connection)` gives. Aborting `signal` ends the session, and so makes the work fail. */
export async function aside(work, signal) {
  const connection = new Connection();
  signal?.addEventListener("abort", () => connection.close());
  try {
    await connection.opened;
    return await work(connection);
  } finally {
    connection.close();
  }
}

/** Puts the sheet into that session. */
export async function load(connection, sheet, opening = openingOf(sheet)) {
  for (const message of await opening) await connection.request(message);
}
