import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { keptFolder } from "../../lib/db/testing/kept-folder";

const ROOT = path.join(import.meta.dirname, "..", "..");

/** Gives a data folder its tables and the catalog, which halves the work of a server's first start. */
export async function seedDataFolder(dataDir) {
  const version = createHash("sha256");
  for (const name of ["dist/.stamp", "drizzle/meta/_journal.json"])
    version.update(readFileSync(path.join(ROOT, name)));
  const script = path.join(import.meta.dirname, "load-catalog.ts");
  const kept = await keptFolder(`catalog-${version.digest("hex")}`, (draft) =>
    promisify(execFile)(process.execPath, ["--import", "tsx", script, draft], { cwd: ROOT }),
  );
  cpSync(kept, dataDir, { recursive: true });
}
