import { entityKind } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";

/** The database, or a transaction on it. */
export type Db = PgDatabase<PgQueryResultHKT>;

export interface Database {
  db: Db;
  /** Runs several statements on one connection, with no parameters, and gives the last one's rows. */
  script(text: string): Promise<unknown[]>;
  close(): Promise<void>;
}

/** Whether it has one connection, and runs on this thread. Its class is not imported, as that would load PGlite. */
export const isEmbedded = (db: Db) => String(Reflect.get(db.constructor, entityKind)).startsWith("Pglite");

/** The one row of a statement that must give one. */
export function only<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("A query that must give a row gave none.");
  return row;
}
