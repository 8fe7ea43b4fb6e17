import { eq, inArray, sql } from "drizzle-orm";
import { benchmarks, changes, type Db } from "@/lib/db";
import { sharedTurns } from "../shared-turns";

/** Numbers that rise with every commit that could change what is shown. The database's triggers count them. */
export interface Versions {
  all: number;
  /** Of the benchmarks themselves. No result changes it. */
  portal: number;
  /** Other benchmarks' results leave it as it is. */
  of(benchmarkSlug: string): number;
}

/** The version of what no write can change. */
export const UNCHANGING = 0;

export async function readVersions(db: Db): Promise<Versions> {
  const rows = await db
    .select({ slug: benchmarks.slug, count: sql`sum(${changes.count})`.mapWith(Number) })
    .from(changes)
    .leftJoin(benchmarks, eq(benchmarks.id, changes.subject))
    .where(inArray(changes.scope, ["portal", "benchmark"]))
    .groupBy(benchmarks.slug);
  const counts = new Map(rows.map(({ slug, count }) => [slug, count]));
  const portal = counts.get(null) ?? 0;
  return {
    portal,
    all: rows.reduce((sum, { count }) => sum + count, 0),
    of: (slug) => portal + (counts.get(slug) ?? 0),
  };
}

export function versionReader(db: Db): () => Promise<Versions> {
  const inTurn = sharedTurns<Versions>();
  return () => inTurn(() => readVersions(db));
}
