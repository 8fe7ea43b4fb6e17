import { openBlobs } from "@/lib/blobs/open";
import { Refusal } from "@/lib/contracts/errors";
import type { Db } from "@/lib/db";
import { lockSchema, runningPortal } from "@/lib/db/postgres";
import type { PortalSettings } from "@/lib/env";
import { adoptStore, type AdoptOptions } from "@/lib/services/storage/adopt";
import { clock } from "./clock";
import { Closers } from "./closers";
import { lockDataFolder } from "./data-folder";
import { hasDatabase, openDatabase } from "./database";

/** One that ran would go on saving files in the old store. One that starts meanwhile waits. */
function withNoPortal<Result>(db: Db, work: () => Promise<Result>): Promise<Result> {
  return db.transaction(async (holder) => {
    await lockSchema(holder);
    const running = await runningPortal(db);
    if (!running) return work();
    throw new Refusal(
      "conflict",
      `A portal (${running.name}) is running on this database, and would go on saving files in the old store. Stop every portal first.`,
    );
  });
}

/** For `assay storage adopt`. It opens what a portal would, but for the check that the store is its own. */
export async function adoptConfiguredStore(settings: PortalSettings, options: AdoptOptions) {
  const { dataDir, databaseUrl, s3 } = settings;
  if (!hasDatabase(settings))
    throw new Refusal(
      "invalid",
      `${dataDir} holds no database. Set ASSAY_DATA_DIR or DATABASE_URL as for the portal.`,
    );
  const closers = new Closers();
  try {
    closers.add(lockDataFolder(dataDir));
    const database = await openDatabase(settings, { migrate: true });
    closers.add(() => database.close());
    const folder = await openBlobs({ dataDir });
    const blobs = await openBlobs({ dataDir, s3 });
    closers.add(() => blobs.close());
    const { db } = database;
    const adopt = () => adoptStore({ db, blobs, clock }, folder, options);
    return await (databaseUrl ? withNoPortal(db, adopt) : adopt());
  } finally {
    await closers.close();
  }
}
