import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";

// `npm ci` empties this folder, so the copy is never another version's.
const KEPT = path.join(import.meta.dirname, "../../../node_modules/.cache/assay/empty-database");

/** Gives a data folder a database with no tables. Making one anew takes PGlite about 9 s of CPU. */
export async function seedEmptyDatabase(dataDir) {
  if (!existsSync(KEPT)) {
    mkdirSync(path.dirname(KEPT), { recursive: true });
    const draft = mkdtempSync(`${KEPT}-`);
    await (await PGlite.create({ dataDir: draft })).close();
    try {
      renameSync(draft, KEPT);
    } catch (error) {
      // Another test file was first.
      if (!existsSync(KEPT)) throw error;
      rmSync(draft, { recursive: true });
    }
  }
  cpSync(KEPT, path.join(dataDir, "db"), { recursive: true });
}
