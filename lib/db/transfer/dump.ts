import { sql, type SQL } from "drizzle-orm";
import type { Db } from "../database";
import { rowsOf } from "../raw";
import { IS_OURS, names, readTables, useExactText } from "./catalog";

const ROWS_AT_ONCE = 500;
/** A longer row is fetched alone, so that a run of them cannot fill the memory. */
const LONG_ROW_BYTES = 32 * 1024;

/** Gives `read` the whole database as it is at one moment. On PostgreSQL others go on writing; on PGlite they wait. */
export async function inSnapshot<Result>(db: Db, read: (db: Db) => Promise<Result>): Promise<Result> {
  const tables = [...(await readTables(db)).keys()];
  return db.transaction(
    async (db) => {
      await useExactText(db);
      // Before the first query, which fixes the moment: a table that a migration rewrote after it would look empty.
      if (tables.length > 0) await db.execute(sql`lock table ${names(tables)} in access share mode`);
      return read(db);
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}

/** A query's rows, some at a time. Call it in a transaction, and read it to its end before the next. */
export async function* rowBatches<Row>(db: Db, query: SQL): AsyncGenerator<Row[]> {
  await db.execute(sql`declare batches no scroll cursor for ${query}`);
  for (;;) {
    const rows = await rowsOf<Row>(db, sql.raw(`fetch ${ROWS_AT_ONCE} from batches`));
    if (rows.length > 0) yield rows;
    if (rows.length < ROWS_AT_ONCE) break;
  }
  await db.execute(sql`close batches`);
}

/**
 * Each row as a JSON array of its columns' own text. JSON of the row itself would lose the difference between a
 * jsonb null and none.
 */
export async function* dumpRows(db: Db, table: string, columns: string[]): AsyncGenerator<string> {
  const texts = sql.join(
    columns.map((name) => sql`${sql.identifier(name)}::text`),
    sql`, `,
  );
  const lines = sql`select ctid, to_json(array[${texts}])::text as line from only ${sql.identifier(table)}`;
  // `offset 0` keeps the planner from making each line twice.
  const short = sql`select ctid::text as place,
      case when octet_length(line) <= ${sql.raw(String(LONG_ROW_BYTES))} then line end as line
    from (${lines} offset 0) lines`;
  const long = async (place: string) =>
    (await rowsOf<{ line: string }>(db, sql`${lines} where ctid = ${place}::text::tid`))[0]!.line;
  for await (const rows of rowBatches<{ place: string; line: string | null }>(db, short))
    for (const { place, line } of rows) yield line ?? (await long(place));
}

/** Sequences know no transactions, so each is at or past every value in the snapshot. */
export async function readSequences(db: Db): Promise<Record<string, string>> {
  const rows = await rowsOf<{ name: string; value: string | null }>(
    db,
    sql`select c.relname as name, pg_sequence_last_value(c.oid)::text as value
      from pg_class c where c.relkind = 'S' and ${IS_OURS} order by 1`,
  );
  return Object.fromEntries(rows.flatMap(({ name, value }) => (value === null ? [] : [[name, value]])));
}
