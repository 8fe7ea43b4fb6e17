import { sql } from "drizzle-orm";
import { artifacts, bundles, snapshots, taskDrafts, taskUploads, workspaces, type Db } from "@/lib/db";

/** Every table that names blobs. A file that none of them names is collected. */
export const NAMING_TABLES = [artifacts, workspaces, bundles, snapshots, taskUploads, taskDrafts];

const PAGE = 5000;

/** One statement sees one moment, so it cannot miss a name that moves from one table to another. */
const names = sql`(${sql.join(
  NAMING_TABLES.map((table) => sql`select blob, archive_bytes from ${table} where blob is not null`),
  sql` union all `,
)}) as names`;
const blob = sql<string>`names.blob`;

/** Each blob that the database names, once, in order. For one moment's, give it a repeatable-read transaction. */
export async function* namedBlobs(db: Db): AsyncGenerator<{ sha256: string; bytes: number }> {
  for (let after = ""; ;) {
    const page = await db
      .select({ sha256: blob, bytes: sql`max(names.archive_bytes)`.mapWith(Number) })
      .from(names)
      .where(sql`${blob} > ${after}`)
      .groupBy(blob)
      .orderBy(blob)
      .limit(PAGE);
    yield* page;
    if (page.length < PAGE) return;
    after = page.at(-1)!.sha256;
  }
}

/** Those of `blobs` that the database names. */
export async function namedAmong(db: Db, blobs: readonly string[]): Promise<Set<string>> {
  const rows = await db
    .selectDistinct({ blob })
    .from(names)
    .where(sql`${blob} = any(string_to_array(${blobs.join()}, ','))`);
  return new Set(rows.map((row) => row.blob));
}
