import { openBlobs } from "@/lib/blobs/open";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { readMigrations } from "@/lib/db/transfer/migrations";
import type { PortalSettings } from "@/lib/env";
import { readBackup } from "@/lib/formats/backup/read";
import type { Chunks } from "@/lib/formats/bundle/types";
import { migrationOf } from "@/lib/services/backups/dump";
import type { Installation } from "@/lib/services/backups/installation";
import { checkKeys } from "@/lib/services/backups/keys";
import { restoreBackup, splitMigrations, type RestoreOptions } from "@/lib/services/backups/restore";
import { streamBackup } from "@/lib/services/backups/stream";
import { clock } from "./clock";
import { Closers } from "./closers";
import { lockDataFolder, storedSecret } from "./data-folder";
import { openDatabase } from "./database";
import { ownPath } from "./root";

const migrations = () => readMigrations(ownPath("drizzle"));

const keysOf = ({ secret, masterKeys, dataDir }: PortalSettings) => ({
  secret: secret ?? storedSecret(dataDir),
  masterKeys,
});

/** Opens the stores of a portal that is stopped, and migrates nothing. Null if a server has its data folder. */
async function whileStopped<Result>(
  settings: PortalSettings,
  work: (stores: Installation) => Promise<Result>,
) {
  const closers = new Closers();
  try {
    closers.add(lockDataFolder(settings.dataDir));
  } catch (error) {
    if (isRefusal(error) && error.code === "conflict") return null;
    throw error;
  }
  try {
    const blobs = await openBlobs(settings);
    closers.add(() => blobs.close());
    const database = await openDatabase(settings, { migrate: false });
    closers.add(() => database.close());
    return await work({ db: database.db, blobs, clock, migrations: migrations() });
  } finally {
    await closers.close();
  }
}

/** Gives `save` a backup of a portal that is stopped. Null if it is running. */
export function backUpStopped<Result>(settings: PortalSettings, save: (bytes: Chunks) => Promise<Result>) {
  return whileStopped(settings, async (source) => {
    await migrationOf(source);
    const bytes = streamBackup(source, keysOf(settings));
    try {
      return await save(bytes);
    } finally {
      // It lets go of the database before that is closed.
      await bytes.return(undefined);
    }
  });
}

/** Whether a backup is whole, this release can restore it, and its keys are here. It opens no store. */
export async function checkBackup(settings: PortalSettings, bytes: Chunks, name: string) {
  const summary = await readBackup(bytes, name, {
    manifest: (manifest) => splitMigrations(migrations(), manifest, name),
  });
  return { ...summary, keys: checkKeys(summary.manifest, keysOf(settings)) };
}

export async function restoreInto(settings: PortalSettings, open: () => Chunks, options: RestoreOptions) {
  const keys = keysOf(settings);
  const restored = await whileStopped(settings, (target) => restoreBackup(target, open, options));
  if (restored) return { ...restored, keys: checkKeys(restored.manifest, keys) };
  throw new Refusal(
    "conflict",
    `A portal is running on ${settings.dataDir}. A restore needs an empty installation: set ASSAY_DATA_DIR to a new folder.`,
  );
}
