import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";

// `npm ci` empties this folder, so no copy is another version's.
const CACHE = path.join(import.meta.dirname, "../../../node_modules/.cache/assay");

/** A folder that is filled once, for all test files and all runs of them. */
export async function keptFolder(name, fill) {
  const kept = path.join(CACHE, name);
  if (existsSync(kept)) return kept;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${kept}-`);
  await fill(draft);
  try {
    renameSync(draft, kept);
  } catch (error) {
    // Another test file was first.
    if (!existsSync(kept)) throw error;
    rmSync(draft, { recursive: true });
  }
  return kept;
}

/** Gives a data folder a database with no tables. Making one anew takes PGlite about 9 s of CPU. */
export async function seedEmptyDatabase(dataDir) {
  const kept = await keptFolder("empty-database", async (draft) =>
    (await PGlite.create({ dataDir: draft })).close(),
  );
  cpSync(kept, path.join(dataDir, "db"), { recursive: true });
}
