import { createHash, randomUUID } from "node:crypto";
import { cpSync } from "node:fs";
import path from "node:path";
import { getTableName, is, Table } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import postgres from "postgres";
import { openPglite } from "@/lib/db/pglite";
import { openPostgres } from "@/lib/db/postgres";
import * as schema from "@/lib/db/schema";
import { seedEmptyDatabase } from "@/lib/db/testing/empty-database";
import { keptFolder } from "@/lib/db/testing/kept-folder";
import { ownPath } from "@/lib/server/root";

const MIGRATIONS = ownPath("drizzle");

function migrationsVersion() {
  const hash = createHash("sha256");
  for (const { hash: step } of readMigrationFiles({ migrationsFolder: MIGRATIONS })) hash.update(step);
  return hash.digest("hex").slice(0, 32);
}

const urlOf = (name) =>
  Object.assign(new URL(process.env.ASSAY_TEST_DATABASE_URL), { pathname: `/${name}` }).href;

/** Null for the embedded database. `npm run test:postgres` names a server, on which each file gets a database. */
export async function testDatabaseUrl(closers, findTemplate = async () => "template1") {
  const server = process.env.ASSAY_TEST_DATABASE_URL;
  if (!server) return null;
  const name = `assay_${randomUUID().replaceAll("-", "")}`;
  const admin = postgres(server, { max: 1, onnotice: () => undefined });
  await admin`create database ${admin(name)} template ${admin(await findTemplate(admin))}`;
  closers.add(async () => {
    await admin`drop database ${admin(name)} with (force)`;
    await admin.end();
  });
  return urlOf(name);
}

async function migratedTemplate(admin) {
  const [name, draft] = ["assay_migrated", "assay_draft"].map((kind) => `${kind}_${migrationsVersion()}`);
  await admin`select pg_advisory_lock(hashtext(${name}))`;
  if ((await admin`select from pg_database where datname = ${name}`).length === 0) {
    await admin`drop database if exists ${admin(draft)}`;
    await admin`create database ${admin(draft)}`;
    await (await openPostgres(urlOf(draft), MIGRATIONS)).close();
    await admin`alter database ${admin(draft)} rename to ${admin(name)}`;
  }
  await admin`select pg_advisory_unlock_all()`;
  return name;
}

/** Gives a data folder an embedded database that has its tables. */
export async function seedMigratedDatabase(dataDir) {
  const kept = await keptFolder(`migrated-${migrationsVersion()}`, async (draft) => {
    await seedEmptyDatabase(draft);
    await (await openPglite(path.join(draft, "db"), MIGRATIONS)).close();
  });
  cpSync(kept, dataDir, { recursive: true });
}

/** Like `testDatabaseUrl`, but either kind is a copy of one that was migrated once. */
export async function migratedDatabaseUrl(dataDir, closers) {
  const url = await testDatabaseUrl(closers, migratedTemplate);
  if (!url) await seedMigratedDatabase(dataDir);
  return url;
}

const TABLES = Object.values(schema).filter((table) => is(table, Table));

export function emptyTables(db) {
  const names = ["pgboss.job", ...TABLES.map((table) => `"${getTableName(table)}"`)];
  // The setting passes over the foreign keys and the append-only triggers.
  return db.execute(`do $$ begin
    set local session_replication_role = replica;
    ${names.map((name) => `delete from ${name};`).join("\n")}
  end $$`);
}

/** Every row of every table, as text to search. */
export async function dumpTables(db, except = []) {
  const dump = {};
  for (const table of TABLES) {
    if (except.includes(getTableName(table))) continue;
    dump[getTableName(table)] = (await db.select().from(table)).map((row) => JSON.stringify(row)).sort();
  }
  return dump;
}
