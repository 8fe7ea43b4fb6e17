import { closeSync, existsSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { waitForLock } from "fs-native-extensions";

// `npm ci` empties this folder, so no copy is another version's.
const CACHE = path.join(import.meta.dirname, "../../../node_modules/.cache/assay");

/** A folder that is filled once, for all test files and all runs of them. Those that come meanwhile wait for it. */
export async function keptFolder(name, fill) {
  const kept = path.join(CACHE, name);
  mkdirSync(CACHE, { recursive: true });
  const lock = openSync(`${kept}.lock`, "w");
  try {
    await waitForLock(lock);
    if (existsSync(kept)) return kept;
    const draft = `${kept}.new`;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(draft);
    await fill(draft);
    renameSync(draft, kept);
    return kept;
  } finally {
    closeSync(lock);
  }
}
