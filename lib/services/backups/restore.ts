import { DrizzleQueryError } from "drizzle-orm";
import type { BackupManifest } from "@/lib/contracts/backup";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import type { Db } from "@/lib/db";
import { lockSchema } from "@/lib/db/postgres";
import { readTables, useExactText } from "@/lib/db/transfer/catalog";
import { beginLoading, loadRows, setSequences } from "@/lib/db/transfer/load";
import { applyMigrations, lastMigrated, type Migration } from "@/lib/db/transfer/migrations";
import { readBackup } from "@/lib/formats/backup/read";
import type { Chunks } from "@/lib/formats/bundle/types";
import { quote, quoteAll } from "@/lib/formats/wording";
import { audit } from "../audit";
import { forgetDoubts, seizeStore } from "../storage/owner";
import { countLiveAttempts, requeueLiveAttempts } from "./in-flight";
import type { Installation } from "./installation";
import { addingBlobs } from "./restore-blobs";

export interface RestoreOptions {
  /** The backup's file, for messages. */
  name: string;
  /** The old portal has not run since the backup, so runners may go on with the attempts that they hold. */
  keepRunning?: boolean;
  /** Takes a bucket from the installation that has it. */
  takeStore?: boolean;
}

/** The migrations that a backup has had, and those that it lacks. */
export function splitMigrations(migrations: Migration[], { migration, assay }: BackupManifest, name: string) {
  const had = migrations.findIndex((one) => one.name === migration) + 1;
  if (had > 0) return { had: migrations.slice(0, had), later: migrations.slice(had) };
  throw new Refusal(
    "invalid",
    `${name} is from a newer Assay (${quote(assay)}, with the migration ${quote(migration)}). Upgrade Assay first.`,
  );
}

/**
 * Fills an empty installation. It is all one transaction, from the first table's creation, so a restore that fails or
 * is killed leaves a database as empty as it found it. `open` is called only once that is known to be empty.
 */
export async function restoreBackup(target: Installation, open: () => Chunks, options: RestoreOptions) {
  try {
    return await target.db.transaction(async (db) => {
      await useExactText(db);
      // A portal that starts meanwhile waits, and so does a second restore.
      await lockSchema(db);
      await requireEmpty({ ...target, db }, options);
      return fill({ ...target, db }, open, options);
    });
  } catch (error) {
    // Its own message has the statement's values, which may be megabytes of private rows.
    if (!(error instanceof DrizzleQueryError)) throw error;
    const reason = messageOf(error.cause);
    throw new Refusal("conflict", `The database refused the restore, and nothing was kept: ${reason}.`);
  }
}

async function requireEmpty({ db, blobs }: Installation, { takeStore }: RestoreOptions): Promise<void> {
  if ((await readTables(db)).size > 0 || (await lastMigrated(db)) !== null) {
    throw new Refusal(
      "conflict",
      "This database is not empty, and a restore never overwrites. Set ASSAY_DATA_DIR to a new folder, or DATABASE_URL to a new database, and restore before the portal's first start there.",
    );
  }
  if (takeStore || blobs.kind === "disk" || (await blobs.readOwner()) === null) return;
  throw new Refusal(
    "conflict",
    `The file store ${blobs.place} belongs to an installation. Give this one its own ASSAY_S3_PREFIX, or add --take-store if that installation is gone for good.`,
  );
}

function fill(target: Installation, open: () => Chunks, { name, keepRunning }: RestoreOptions) {
  const { db, blobs, clock, migrations } = target;
  const began = clock.now();
  return addingBlobs(blobs, async (blob) => {
    let loader!: Awaited<ReturnType<typeof prepareTables>>;
    const summary = await readBackup(open(), name, {
      async manifest(manifest) {
        await applyMigrations(db, splitMigrations(migrations, manifest, name).had);
        loader = await prepareTables(db, manifest, name);
      },
      rows: (table, lines) => loader.load(table.name, lines),
      blob,
    });
    const { manifest } = summary;
    await loader.finish();
    await setSequences(db, manifest.sequences);
    const { later } = splitMigrations(migrations, manifest, name);
    await applyMigrations(db, later);

    const inFlight = await countLiveAttempts(db);
    if (!keepRunning) await requeueLiveAttempts(db, clock.now());
    const ctx = { db, clock, afterCommit: () => undefined };
    await audit(ctx, null, "backup.restored", "portal", { takenAt: manifest.createdAt });
    await forgetDoubts(blobs);
    // Files from before the time in the store's note are never collected, and these are this database's own.
    await seizeStore({ db, blobs, clock: { now: () => began } });
    return { ...summary, migrated: later.map((one) => one.name), inFlight, foreignTables: loader.foreign };
  });
}

/** The database has the schema that the backup was taken with. Any other table was someone's own, and is left out. */
async function prepareTables(db: Db, manifest: BackupManifest, name: string) {
  const ours = await readTables(db);
  const theirs = new Map(manifest.tables.map((table) => [table.name, table.columns]));
  const types = new Map<string, Map<string, string>>();
  for (const [table, known] of ours) {
    const columns = theirs.get(table) ?? [];
    const odd = [
      ...columns.filter((column) => !known.has(column)),
      ...[...known.keys()].filter((column) => !columns.includes(column)),
    ];
    if (odd.length > 0) {
      throw new Refusal(
        "invalid",
        `In ${name}, the table ${table} is not as Assay made it: the columns ${quoteAll(odd)} were added or removed. Undo that in the database, and back it up again.`,
      );
    }
    types.set(table, new Map(columns.map((column) => [column, known.get(column)!])));
  }
  return {
    foreign: [...theirs.keys()].filter((table) => !ours.has(table)),
    finish: await beginLoading(db, [...ours.keys()]),
    async load(table: string, lines: string): Promise<void> {
      const columns = types.get(table);
      if (columns) await loadRows(db, table, columns, lines);
    },
  };
}
