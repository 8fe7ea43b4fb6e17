import { sql, type SQL, type Table } from "drizzle-orm";
import { artifacts, bundles, snapshots, taskDrafts, taskUploads, workspaces, type Db } from "@/lib/db";

/** Every table that names blobs. A file that none of them names is collected. */
export const NAMING_TABLES = [artifacts, workspaces, bundles, snapshots, taskUploads, taskDrafts];

/** One statement sees one moment, so it cannot miss a name that moves from one table to another. */
const names = (from: (table: Table) => SQL) =>
  sql`(${sql.join(
    NAMING_TABLES.map((table) => sql`(${from(table)})`),
    sql` union all `,
  )}) as names`;
const blob = sql<string>`names.blob`;

/** Each blob that the database names, once, in order. For one moment's, give it a repeatable-read transaction. */
export async function* namedBlobs(
  db: Db,
  after = "",
  pageSize = 5000,
): AsyncGenerator<{ sha256: string; bytes: number }> {
  for (;;) {
    const page = await db
      .select({ sha256: blob, bytes: sql`max(names.archive_bytes)`.mapWith(Number) })
      .from(
        names(
          (table) =>
            sql`select distinct on (blob) blob, archive_bytes from ${table} where blob > ${after} order by blob limit ${pageSize}`,
        ),
      )
      .groupBy(blob)
      .orderBy(blob)
      .limit(pageSize);
    yield* page;
    if (page.length < pageSize) return;
    after = page.at(-1)!.sha256;
  }
}

export async function isNamed(db: Db, sha256: string): Promise<boolean> {
  const rows = await db
    .select({ blob })
    .from(names((table) => sql`select blob from ${table} where blob = ${sha256} limit 1`));
  return rows.length > 0;
}
