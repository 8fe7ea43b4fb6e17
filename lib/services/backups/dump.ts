import { appendFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { constants, gzip } from "node:zlib";
import { sql } from "drizzle-orm";
import { BACKUP_FORMAT, BACKUP_VERSION, MAX_PART_BYTES, type BackupManifest } from "@/lib/contracts/backup";
import { Refusal } from "@/lib/contracts/errors";
import type { Db } from "@/lib/db";
import { readTables } from "@/lib/db/transfer/catalog";
import { dumpRows, rowBatches, inSnapshot, readSequences } from "@/lib/db/transfer/dump";
import { lastMigrated } from "@/lib/db/transfer/migrations";
import { formatBytes } from "@/lib/formats/wording";
import release from "../../../package.json";
import { namedBlobs } from "../storage/named";
import { NOT_CARRIED, type Installation } from "./installation";
import { keysInUse, type PortalKeys } from "./keys";

const PART_BYTES = 4 * 2 ** 20;
const NAMES_AT_ONCE = 5000;

/** What has been read from the database so far. A file of `blobs` has a hash on each line. */
export type Dumped =
  | { kind: "manifest"; manifest: BackupManifest }
  | { kind: "rows"; table: string; rows: number; file: string }
  | { kind: "blobs"; file: string };

interface Options {
  /** Takes the files. They are written as fast as they can be, so that a slow reader keeps no transaction open. */
  dir: string;
  emit: (dumped: Dumped) => void;
  signal: AbortSignal;
}

export async function migrationOf({ db, migrations }: Installation) {
  const last = await lastMigrated(db);
  if (last === null) {
    throw new Refusal(
      "invalid",
      "This database holds no installation, so there is nothing to back up. Check DATABASE_URL and ASSAY_DATA_DIR.",
    );
  }
  const found = migrations.find(({ folderMillis }) => folderMillis === last);
  if (found) return found;
  throw new Refusal("conflict", "A newer Assay has migrated this database. Back it up with that release.");
}

/** Every table, and the names of the blobs that they need, as of one moment. */
export function dumpDatabase(
  source: Installation,
  keys: PortalKeys,
  { dir, emit, signal }: Options,
): Promise<void> {
  return inSnapshot(source.db, async (db) => {
    const migration = await migrationOf({ ...source, db });
    const found = await readTables(db);
    const tables = [...found].map(([name, columns]) => ({ name, columns: [...columns.keys()] }));
    const manifest: BackupManifest = {
      format: BACKUP_FORMAT,
      version: BACKUP_VERSION,
      assay: release.version,
      createdAt: source.clock.now().toISOString(),
      migration: migration.name,
      ...(await keysInUse(db, keys, (name) => found.has(name))),
      sequences: await readSequences(db),
      tables,
    };
    emit({ kind: "manifest", manifest });

    let parts = 0;
    for (const { name: table, columns } of tables.filter(({ name }) => !NOT_CARRIED.includes(name))) {
      for await (const lines of inParts(table, dumpRows(db, table, columns))) {
        signal.throwIfAborted();
        const file = path.join(dir, String(parts++));
        await writeFile(file, await promisify(gzip)(lines.join(""), { level: constants.Z_BEST_SPEED }));
        emit({ kind: "rows", table, rows: lines.length, file });
      }
    }

    const blobs = migration === source.migrations.at(-1) ? namedBlobs(db) : namedEarlier(db, tables);
    const file = path.join(dir, "blobs");
    const names: string[] = [];
    for await (const { sha256 } of blobs) {
      if (names.push(`${sha256}\n`) === NAMES_AT_ONCE) await appendFile(file, names.splice(0).join(""));
    }
    await appendFile(file, names.join(""));
    emit({ kind: "blobs", file });
  });
}

/** `namedBlobs` knows only this release's tables. In every earlier one, a blob is named by a column `blob`. */
async function* namedEarlier(db: Db, tables: BackupManifest["tables"]): AsyncGenerator<{ sha256: string }> {
  const each = tables
    .filter(({ columns }) => columns.includes("blob"))
    .map(({ name }) => sql`select blob::text from ${sql.identifier(name)}`);
  const all = sql`select distinct blob as sha256 from (${sql.join(each, sql` union all `)}) names
    where blob ~ '^[0-9a-f]{64}$'`;
  for await (const rows of rowBatches<{ sha256: string }>(db, all)) yield* rows;
}

async function* inParts(table: string, rows: AsyncIterable<string>): AsyncGenerator<string[]> {
  const lines: string[] = [];
  let bytes = 0;
  for await (const row of rows) {
    lines.push(`${row}\n`);
    bytes += Buffer.byteLength(row) + 1;
    if (bytes < PART_BYTES) continue;
    if (bytes > MAX_PART_BYTES) {
      const most = formatBytes(MAX_PART_BYTES - PART_BYTES);
      throw new Refusal(
        "too-large",
        `A row of the table ${table} is over ${most}, which no backup can hold.`,
      );
    }
    yield lines.splice(0);
    bytes = 0;
  }
  if (lines.length > 0) yield lines;
}
