import { setImmediate } from "node:timers/promises";
import { eq, inArray, sql } from "drizzle-orm";
import { benchmarks, changes, type Db } from "@/lib/db";

/** Numbers that rise with every commit that could change what is shown. The database's triggers count them. */
export interface Versions {
  all: number;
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
  return {
    all: rows.reduce((sum, { count }) => sum + count, 0),
    of: (slug) => (counts.get(null) ?? 0) + (counts.get(slug) ?? 0),
  };
}

/** Callers share a query, but never one that has begun: it could miss a write that they have seen succeed. */
export function versionReader(db: Db): () => Promise<Versions> {
  let previous: Promise<unknown> = Promise.resolve();
  let next: Promise<Versions> | null = null;
  const read = async () => {
    await previous;
    await setImmediate();
    next = null;
    const reading = readVersions(db);
    previous = reading.catch(() => undefined);
    return reading;
  };
  return () => (next ??= read());
}
