import { sql, type SQL } from "drizzle-orm";
import { only, type Db } from "./database";

/** The rows of a statement, alike on both drivers. */
export async function rowsOf<Row>(db: Db, statement: SQL): Promise<Row[]> {
  const result = (await db.execute(statement)) as Row[] | { rows: Row[] };
  return Array.isArray(result) ? result : result.rows;
}

/** The one value that an expression or a query gives, as text. Nothing from outside may be in it. */
export async function scalarOf(db: Db, query: string): Promise<string | null> {
  return only(await rowsOf<{ value: string | null }>(db, sql.raw(`select (${query})::text as value`))).value;
}

/** Runs a statement written with $1, $2 and so on, alike on both drivers and inside a transaction. */
export async function queryRaw(db: Db, text: string, values: unknown[]): Promise<unknown[]> {
  const parts = text
    .split(/\$(\d+)/)
    .map((part, index) =>
      index % 2 === 0 ? sql.raw(part) : sql.param(toParameter(values[Number(part) - 1])),
    );
  return [...(await rowsOf(db, sql.join(parts)))];
}

function toParameter(value: unknown): unknown {
  if (value === undefined || value === null) return null;
  if (value instanceof Date) return value.toISOString();
  return typeof value === "object" && !Array.isArray(value) ? JSON.stringify(value) : value;
}
