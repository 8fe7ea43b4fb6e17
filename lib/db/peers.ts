import { setTimeout as sleep } from "node:timers/promises";
import { not, sql } from "drizzle-orm";
import type { Db } from "./database";
import { instances } from "./schema";

/** A portal whose beat has not changed for this long is gone, or as good as gone. */
export const SILENT_SEC = 30;
const LOOK_AGAIN_MS = 250;

const PREFIX = "assay ";
/** What all of a portal's connections are called in `pg_stat_activity`. */
export const connectionName = (id: string) => PREFIX + id;

export const readPeers = (db: Db) =>
  db.select({ id: instances.id, name: instances.name, beat: instances.beat }).from(instances);

export const isConnected = sql`exists (
  select from pg_stat_activity
  where datname = current_database() and application_name = ${PREFIX} || ${instances.id}
)`;

/** A portal that was killed has lost its connections at once, so no one need wait for its silence. */
export async function forgetDisconnected(db: Db): Promise<void> {
  await db.delete(instances).where(not(isConnected));
}

/** Ends a silent portal's connections, and so frees the locks that it holds. If it wakes, it must join again. */
export async function cutOff(db: Db, id: string): Promise<void> {
  await db.execute(sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where datname = current_database() and usename = current_user and application_name = ${connectionName(id)}`);
  await db.delete(instances).where(sql`${instances.id} = ${id}`);
}

/** Waits for the first of them to beat, and gives it. If none does, they are cut off. */
export async function firstToBeat<Peer extends { id: string; beat: string }>(
  db: Db,
  peers: Peer[],
): Promise<Peer | undefined> {
  const deadline = performance.now() + SILENT_SEC * 1000;
  let silent = peers;
  while (silent.length > 0 && performance.now() < deadline) {
    await sleep(LOOK_AGAIN_MS);
    const beats = new Map((await readPeers(db)).map(({ id, beat }) => [id, beat]));
    silent = silent.filter(({ id }) => beats.has(id));
    const alive = silent.find(({ id, beat }) => beats.get(id) !== beat);
    if (alive) return alive;
  }
  for (const { id } of silent) await cutOff(db, id);
  return undefined;
}
