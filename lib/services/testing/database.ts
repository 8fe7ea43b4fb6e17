import { randomUUID } from "node:crypto";
import { getTableName, is, sql, Table } from "drizzle-orm";
import postgres from "postgres";
import * as schema from "@/lib/db/schema";

/** Null for the embedded database. `npm run test:postgres` names a server, on which each file gets a database. */
export async function testDatabaseUrl(closers) {
  const server = process.env.ASSAY_TEST_DATABASE_URL;
  if (!server) return null;
  const name = `assay_${randomUUID().replaceAll("-", "")}`;
  const admin = postgres(server, { max: 1 });
  await admin`create database ${admin(name)}`;
  closers.add(async () => {
    await admin`drop database ${admin(name)} with (force)`;
    await admin.end();
  });
  return Object.assign(new URL(server), { pathname: `/${name}` }).href;
}

export function emptyTables(db) {
  const tables = Object.values(schema).filter((table) => is(table, Table));
  return db.transaction(async (tx) => {
    // This passes over the foreign keys and the append-only triggers.
    await tx.execute(sql`set local session_replication_role = replica`);
    await tx.execute(sql`delete from pgboss.job`);
    for (const table of tables) await tx.delete(table);
  });
}

/** Every row of every table, as text to search. */
export async function dumpTables(db, except = []) {
  const dump = {};
  for (const table of Object.values(schema)) {
    if (!is(table, Table) || except.includes(getTableName(table))) continue;
    dump[getTableName(table)] = (await db.select().from(table)).map((row) => JSON.stringify(row)).sort();
  }
  return dump;
}
