import { existsSync } from "node:fs";
import path from "node:path";
import { openBlobs } from "@/lib/blobs/open";
import { Refusal } from "@/lib/contracts/errors";
import { openPglite } from "@/lib/db/pglite";
import { openPostgres } from "@/lib/db/postgres";
import type { PortalSettings } from "@/lib/env";
import { adoptStore, type AdoptOptions } from "@/lib/services/storage/adopt";
import { Closers } from "./closers";
import { lockDataFolder } from "./data-folder";
import { ownPath } from "./root";

/** For `assay storage adopt`. It opens what a portal would, but for the check that the store is its own. */
export async function adoptConfiguredStore(
  { dataDir, databaseUrl, s3 }: PortalSettings,
  options: AdoptOptions,
) {
  const embedded = path.join(dataDir, "db");
  if (!databaseUrl && !existsSync(embedded))
    throw new Refusal(
      "invalid",
      `${dataDir} holds no database. Set ASSAY_DATA_DIR or DATABASE_URL as for the portal.`,
    );
  const closers = new Closers();
  try {
    closers.add(lockDataFolder(dataDir));
    const migrations = ownPath("drizzle");
    const database = await (databaseUrl
      ? openPostgres(databaseUrl, migrations)
      : openPglite(embedded, migrations));
    closers.add(() => database.close());
    const folder = await openBlobs({ dataDir });
    const blobs = await openBlobs({ dataDir, s3 });
    closers.add(() => blobs.close());
    return await adoptStore({ db: database.db, blobs, clock: { now: () => new Date() } }, folder, options);
  } finally {
    await closers.close();
  }
}
