import path from "node:path";
import type { Logger } from "pino";
import { openBlobs, type BlobSettings } from "@/lib/blobs/open";
import { openPglite } from "@/lib/db/pglite";
import { openPostgres } from "@/lib/db/postgres";
import { queryRaw } from "@/lib/db/raw";
import { startQueue } from "@/lib/queue/pg-boss";
import { claimStore } from "@/lib/services/storage/owner";
import type { Closers } from "./closers";
import type { Instance } from "./instance";
import { ownPath } from "./root";

interface Options extends BlobSettings {
  databaseUrl: string | null;
  deliveryRetrySec: number;
  log: Logger;
  /** For a portal that serves, on PostgreSQL. */
  instance?: Instance | null;
}

/** Opens the database, migrated, with the queue that lives in it and its blobs. */
export async function openStores(options: Options, closers: Closers) {
  const { dataDir, databaseUrl, deliveryRetrySec, log, instance } = options;
  const migrations = ownPath("drizzle");
  const database = await (databaseUrl
    ? openPostgres(databaseUrl, migrations, instance?.connectionName)
    : openPglite(path.join(dataDir, "db"), migrations));
  closers.add(() => database.close());
  // Before anything else is changed, as it may be refused.
  await instance?.join();

  const blobs = await openBlobs(options);
  closers.add(() => blobs.close());
  await claimStore({ db: database.db, blobs, clock: { now: () => new Date() } });

  const queue = await startQueue({
    runSql: (text, values) => queryRaw(database.db, text, values),
    script: (text) => database.script(text),
    retryDelaySec: deliveryRetrySec,
    onError: (err) => log.error({ err }, "The delivery queue met an error"),
  });
  closers.add(() => queue.stop());

  return { db: database.db, queue, blobs };
}
