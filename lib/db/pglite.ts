import fs from "node:fs";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";
import { migrate } from "drizzle-orm/pglite/migrator";
import { Refusal } from "@/lib/contracts/errors";
import type { Database } from "./database";
import { PgliteEngine } from "./pglite-engine";
import { isBehind } from "./schema-version";

/** Recovery may need a new file of the log, which is 16 MB. */
const ROOM_TO_RECOVER_BYTES = 32 * 2 ** 20;
const REOPEN_EVERY_MS = 10_000;

function hasRoom(dir: string): boolean {
  const { bavail, bsize } = fs.statfsSync(dir);
  return bavail * bsize >= ROOM_TO_RECOVER_BYTES;
}

/** PGlite takes no lock of its own: the caller must hold one on a folder that contains `dir`. */
export async function openPglite(dir: string, migrationsFolder: string | null): Promise<Database> {
  // Left alone, V8 spends seconds optimizing parts of PostgreSQL that run only as it starts.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  if (!fs.existsSync(dir)) await create(dir);
  const { client, close } = reopening(dir, await start(dir));
  try {
    const db = drizzle({ client, casing: "snake_case" });
    if (migrationsFolder !== null && (await isBehind(db, migrationsFolder)))
      await migrate(db, { migrationsFolder });
    return { db, script: (text) => runScript(client, text), close };
  } catch (error) {
    await close();
    throw error;
  }
}

const start = (dir: string) =>
  PgliteEngine.start(dir).catch((cause: unknown) => {
    if (hasRoom(dir)) throw cause;
    const why = `The database in ${dir} cannot be opened, as its disk is full. Free 32 MB or more, and start again.`;
    throw new Refusal("unavailable", why, { cause });
  });

/** A client that outlives a PANIC: the database recovers from its log, as after a crash, once there is room. */
function reopening(dir: string, first: PgliteEngine) {
  let engine = first;
  let opening: Promise<void> | undefined;
  let failedAt = -Infinity;
  let closed = false;

  async function reopen(): Promise<void> {
    engine.discard();
    try {
      engine = await PgliteEngine.start(dir);
    } catch {
      // Callers go on getting the PANIC, which names the cause.
      failedAt = performance.now();
    }
  }
  async function current(): Promise<PgliteEngine> {
    if (engine.panic && !closed && performance.now() - failedAt > REOPEN_EVERY_MS && hasRoom(dir))
      await (opening ??= reopen().finally(() => (opening = undefined)));
    return engine;
  }

  const client: Pick<PGlite, "query" | "transaction"> = {
    query: async (...given) => (await current()).query(...given),
    transaction: async (work) => (await current()).transaction(work),
  };
  async function close(): Promise<void> {
    closed = true;
    await opening;
    if (engine.panic) engine.discard();
    else await engine.close();
  }
  // Those two are all that drizzle calls.
  return { client: client as PGlite, close };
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

/** A script that fails between its own BEGIN and COMMIT would leave the one connection unusable. */
function runScript(client: PGlite, text: string): Promise<unknown[]> {
  return client.transaction(async (tx) => (await tx.exec(text)).at(-1)?.rows ?? []);
}
