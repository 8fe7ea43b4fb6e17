import type { Logger } from "pino";
import { openBlobs, type BlobSettings } from "@/lib/blobs/open";
import { queryRaw } from "@/lib/db/raw";
import { startQueue } from "@/lib/queue/pg-boss";
import { claimStore } from "@/lib/services/storage/owner";
import { clock } from "./clock";
import type { Closers } from "./closers";
import type { Instance } from "./instance";
import { openDatabase } from "./database";

interface Options extends BlobSettings {
  databaseUrl: string | null;
  deliveryRetrySec: number;
  log: Logger;
  /** For a portal that serves, on PostgreSQL. */
  instance?: Instance | null;
}

/** Opens the database, migrated, with the queue that lives in it and its blobs. */
export async function openStores(options: Options, closers: Closers) {
  const { deliveryRetrySec, log, instance } = options;
  const database = await openDatabase(options, { migrate: true, connectionName: instance?.connectionName });
  closers.add(() => database.close());
  // Before anything else is changed, as it may be refused.
  await instance?.join();

  const blobs = await openBlobs(options);
  closers.add(() => blobs.close());
  await claimStore({ db: database.db, blobs, clock });

  const queue = await startQueue({
    runSql: (text, values) => queryRaw(database.db, text, values),
    script: (text) => database.script(text),
    retryDelaySec: deliveryRetrySec,
    onError: (err) => log.error({ err }, "The delivery queue met an error"),
  });
  closers.add(() => queue.stop());

  return { db: database.db, queue, blobs };
}
