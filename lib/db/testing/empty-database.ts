import { cpSync } from "node:fs";
import path from "node:path";
import { openPglite } from "../pglite";
import { keptFolder } from "./kept-folder";

/** Gives a data folder a database with no tables. Making one anew takes PGlite several seconds of CPU. */
export async function seedEmptyDatabase(dataDir) {
  const kept = await keptFolder("no-tables", async (draft) =>
    (await openPglite(path.join(draft, "db"), null)).close(),
  );
  cpSync(kept, dataDir, { recursive: true });
}
