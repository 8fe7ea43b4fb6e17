import { sql } from "drizzle-orm";
import type { Db } from "../database";
import { rowsOf } from "../raw";
import { IS_OURS, names } from "./catalog";

/**
 * Empties the tables, and sets their triggers and foreign keys aside: what the triggers did is among the rows to come.
 * It returns what puts them back, which checks every key. A table's owner may do this, where
 * `session_replication_role` takes a superuser, which a hosted PostgreSQL does not give.
 */
export async function beginLoading(db: Db, tables: string[]): Promise<() => Promise<void>> {
  const keys = await rowsOf<{ table: string; name: string; definition: string }>(
    db,
    sql`select c.relname as table, k.conname as name, pg_get_constraintdef(k.oid) as definition
      from pg_constraint k join pg_class c on c.oid = k.conrelid
      where k.contype = 'f' and ${IS_OURS} order by k.oid`,
  );
  const alter = (table: string) => sql`alter table ${sql.identifier(table)}`;
  for (const { table, name } of keys)
    await db.execute(sql`${alter(table)} drop constraint ${sql.identifier(name)}`);
  for (const table of tables) {
    await db.execute(sql`${alter(table)} disable trigger user`);
    // A migration may have put rows there.
    await db.execute(sql`delete from ${sql.identifier(table)}`);
  }

  return async () => {
    // With no statistics, these checks and the portal's first queries would be planned for empty tables.
    await db.execute(sql`analyze ${names(tables)}`);
    for (const { table, name, definition } of keys)
      await db.execute(sql`${alter(table)} add constraint ${sql.identifier(name)} ${sql.raw(definition)}`);
    for (const table of tables) await db.execute(sql`${alter(table)} enable trigger user`);
  };
}

/** Takes lines from `dumpRows`. `types` must be the database's own, from `readTables`, in the lines' order. */
export async function loadRows(db: Db, table: string, types: Map<string, string>, lines: string) {
  const values = [...types.values()].map((type, place) => `(line ->> ${place})::${type}`).join(", ");
  await db.execute(sql`insert into ${sql.identifier(table)} (${names([...types.keys()])})
    overriding system value select ${sql.raw(values)}
    from jsonb_array_elements(${`[${lines.trimEnd().replaceAll("\n", ",")}]`}::text::jsonb) line`);
}

export async function setSequences(db: Db, values: Record<string, string>): Promise<void> {
  await db.execute(sql`select setval(c.oid::regclass, value::bigint)
    from jsonb_each_text(${JSON.stringify(values)}::text::jsonb) join pg_class c on c.relname = key
    where c.relkind = 'S' and ${IS_OURS}`);
}
