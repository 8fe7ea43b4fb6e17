import { sql } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgTable } from "drizzle-orm/pg-core";
import type { Db } from "./database";

/**
 * Inserts rows that all have the same keys, passing over any that are already there. They travel as one value:
 * binding each field takes longer than storing it, and a statement holds at most 65,535 of them.
 */
export async function insertMany<Table extends PgTable>(
  db: Db,
  table: Table,
  rows: readonly Table["$inferInsert"][],
): Promise<void> {
  if (!rows[0]) return;
  const names = Object.keys(rows[0]).map((key) => [key, toSnakeCase(key)] as const);
  const json = JSON.stringify(
    rows.map((row: Record<string, unknown>) =>
      Object.fromEntries(names.map(([key, name]) => [name, row[key]])),
    ),
  );
  const columns = sql.join(
    names.map(([, name]) => sql.identifier(name)),
    sql`, `,
  );
  await db.execute(sql`
    insert into ${table} (${columns})
    select ${columns} from json_populate_recordset(null::${table}, ${json}::text::json)
    on conflict do nothing`);
}
