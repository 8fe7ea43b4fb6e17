import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import type { Database } from "./database";

/** PGlite takes no lock of its own: the caller must hold one on a folder that contains `dir`. */
export async function openPglite(dir: string, migrationsFolder: string | null): Promise<Database> {
  if (!fs.existsSync(dir)) await create(dir);
  const client = await PGlite.create({
    dataDir: dir,
    // -F turns fsync off, and PGlite's fdatasync does nothing.
    startParams: [
      ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
      "-c",
      "wal_sync_method=fsync",
    ],
  });
  try {
    passFsyncToDisk(client);
    const db = drizzle(client, { casing: "snake_case" });
    if (migrationsFolder !== null) await migrate(db, { migrationsFolder });
    return { db, script: (text) => runScript(client, text), close: () => client.close() };
  } catch (error) {
    await client.close();
    throw error;
  }
}

/** Built aside and renamed, so that a first start that is interrupted leaves no half-made database. */
async function create(dir: string): Promise<void> {
  const draft = `${dir}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { recursive: true, mode: 0o700 });
  await (await PGlite.create({ dataDir: draft })).close();
  for (const name of fs.readdirSync(draft, { recursive: true, encoding: "utf8" }))
    syncPath(path.join(draft, name));
  syncPath(draft);
  fs.renameSync(draft, dir);
  syncPath(path.dirname(dir));
}

function syncPath(file: string): void {
  const fd = fs.openSync(file, "r");
  try {
    fs.fsyncSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

interface Emscripten {
  NODEFS?: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

const WASI_EIO = 29;

/** Emscripten's file system drops fsync unless it is given one. This rests on internals, which a test pins. */
function passFsyncToDisk(client: PGlite): void {
  const { NODEFS } = client.Module as unknown as Emscripten;
  if (!NODEFS) throw new Error("This version of PGlite cannot be made to sync to disk.");
  NODEFS.stream_ops.fsync = ({ nfd }) => {
    try {
      if (nfd !== undefined) fs.fsyncSync(nfd);
      return 0;
    } catch {
      return WASI_EIO;
    }
  };
}

/** A script that fails between its own BEGIN and COMMIT would leave the one connection unusable. */
function runScript(client: PGlite, text: string): Promise<unknown[]> {
  return client.transaction(async (tx) => (await tx.exec(text)).at(-1)?.rows ?? []);
}
