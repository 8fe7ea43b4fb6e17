import { sql } from "drizzle-orm";
import type { Db } from "../database";
import { rowsOf } from "../raw";

export const names = (list: string[]) =>
  sql.join(
    list.map((name) => sql.identifier(name)),
    sql`, `,
  );

/** For `c`, a row of pg_class. The migrations make everything in `public`; an extension's tables are not ours. */
export const IS_OURS = sql`c.relnamespace = 'public'::regnamespace
  and not exists (select from pg_depend d
    where d.classid = 'pg_class'::regclass and d.objid = c.oid and d.deptype = 'e')`;

/** Each table's stored columns, with their types. It asks the database, whose schema may be older than this code's. */
export async function readTables(db: Db): Promise<Map<string, Map<string, string>>> {
  const columns = await rowsOf<{ table: string; name: string; type: string }>(
    db,
    sql`select c.relname as table, a.attname as name, format_type(a.atttypid, a.atttypmod) as type
      from pg_class c join pg_attribute a on a.attrelid = c.oid
      where c.relkind = 'r' and ${IS_OURS} and a.attnum > 0 and not a.attisdropped and a.attgenerated = ''
      order by c.relname, a.attnum`,
  );
  const tables = new Map<string, Map<string, string>>();
  for (const { table, name, type } of columns)
    tables.set(table, (tables.get(table) ?? new Map<string, string>()).set(name, type));
  return tables;
}

/** For one transaction: values are written and read as the same text on any server, however long it all takes. */
export async function useExactText(db: Db): Promise<void> {
  for (const setting of [
    "timezone = 'UTC'",
    "datestyle = 'ISO'",
    "intervalstyle = 'postgres'",
    "bytea_output = 'hex'",
    "extra_float_digits = 3",
    "synchronize_seqscans = off",
    "statement_timeout = 0",
    "idle_in_transaction_session_timeout = 0",
  ])
    await db.execute(sql.raw(`set local ${setting}`));
}
