import { and, eq, exists, ne, or, sql, type SQL } from "drizzle-orm";
import { changes, entries, labs, runs, submissions } from "@/lib/db";
import type { Benchmark } from "../benchmarks/load";
import type { Context } from "../context";

/** An entry that has only smoke runs, or only runs cancelled in the queue, has not yet taken part. */
export function hasTakenPart({ db }: Context): SQL {
  return exists(
    db
      .select({ id: runs.id })
      .from(submissions)
      .innerJoin(runs, eq(runs.submissionId, submissions.id))
      .where(
        and(eq(submissions.entryId, entries.id), eq(submissions.smoke, false), ne(runs.status, "cancelled")),
      ),
  );
}

export const isListed = (ctx: Context) =>
  and(eq(entries.visibility, "public"), or(ne(entries.provenance, "runner"), hasTakenPart(ctx)))!;

const entryVersion = sql`(
  select coalesce(sum(${changes.count}), 0) from ${changes}
  where ${changes.scope} = 'entry' and ${changes.subject} = ${entries.id}
)`.mapWith(Number);

/** The entries that match `which`. An entry's `stamp` differs whenever its data on this board may. */
export async function listEntries({ db }: Context, benchmark: Benchmark, which: SQL) {
  const found = await db
    .select({
      id: entries.id,
      trackId: entries.trackId,
      lab: { slug: labs.slug, name: labs.name },
      version: entryVersion,
    })
    .from(entries)
    .leftJoin(labs, eq(labs.id, entries.labId))
    .where(and(eq(entries.benchmarkId, benchmark.id), which))
    .orderBy(entries.id);
  return found.map(({ id, trackId, lab, version }) => {
    const track = benchmark.tracks.find((track) => track.id === trackId) ?? null;
    return { id, lab, track, stamp: JSON.stringify([id, version, benchmark.edition.id, lab, track]) };
  });
}

export type ListedEntry = Awaited<ReturnType<typeof listEntries>>[number];
