import { readFileSync } from "node:fs";
import path from "node:path";
import { sql } from "drizzle-orm";
import { readMigrationFiles, type MigrationMeta } from "drizzle-orm/migrator";
import type { Db } from "../database";
import { rowsOf } from "../raw";

export type Migration = MigrationMeta & { name: string };

const RECORD = sql.raw("drizzle.__drizzle_migrations");

export function readMigrations(migrationsFolder: string): Migration[] {
  const journal = readFileSync(path.join(migrationsFolder, "meta", "_journal.json"), "utf8");
  const { entries } = JSON.parse(journal) as { entries: { tag: string }[] };
  return readMigrationFiles({ migrationsFolder }).map((one, place) => ({
    ...one,
    name: entries[place]!.tag,
  }));
}

/** The `folderMillis` of the last migration that a database has had, or null if it has had none. */
export async function lastMigrated(db: Db): Promise<number | null> {
  if ((await rowsOf(db, sql`select 1 where to_regclass('${RECORD}') is not null`)).length === 0) return null;
  const [last] = await rowsOf<{ at: string }>(
    db,
    sql`select created_at::text as at from ${RECORD} order by created_at desc limit 1`,
  );
  return last ? Number(last.at) : null;
}

/** As drizzle's migrator does and records it, but within the caller's transaction, and only as far as asked. */
export async function applyMigrations(db: Db, migrations: Migration[]): Promise<void> {
  await db.execute(sql`create schema if not exists drizzle`);
  await db.execute(
    sql`create table if not exists ${RECORD} (id serial primary key, hash text not null, created_at bigint)`,
  );
  for (const { sql: statements, hash, folderMillis } of migrations) {
    for (const statement of statements) await db.execute(sql.raw(statement));
    await db.execute(sql`insert into ${RECORD} (hash, created_at) values (${hash}, ${folderMillis})`);
  }
}
