import { and, count, eq, exists, isNull, ne, not, or, sql, type SQL } from "drizzle-orm";
import { changes, entries, labs, runs, submissions, withdrawals } from "@/lib/db";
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

/** What a lab's count of entries counts, whoever may see it. */
export const isEntered = (ctx: Context) => or(ne(entries.provenance, "runner"), hasTakenPart(ctx))!;

/** Anyone may read it. A withdrawal does not take that back. */
export const isPublic = (ctx: Context) => and(eq(entries.visibility, "public"), isEntered(ctx))!;

export const isWithdrawn = ({ db }: Context): SQL =>
  exists(
    db
      .select({ id: withdrawals.id })
      .from(withdrawals)
      .where(and(eq(withdrawals.entryId, entries.id), isNull(withdrawals.returnedAt))),
  );

/** It has a row on the board. */
export const isListed = (ctx: Context) => and(isPublic(ctx), not(isWithdrawn(ctx)))!;

async function entriesByLab(ctx: Context, benchmarkId: string) {
  const found = await ctx.db
    .select({ labId: entries.labId, entries: count() })
    .from(entries)
    .where(and(eq(entries.benchmarkId, benchmarkId), isEntered(ctx)))
    .groupBy(entries.labId);
  return new Map(found.map(({ labId, entries }) => [labId, entries]));
}

const entryVersion = sql`(
  select coalesce(sum(${changes.count}), 0) from ${changes}
  where ${changes.scope} = 'entry' and ${changes.subject} = ${entries.id}
)`.mapWith(Number);

/** The entries that match `which`. An entry's `stamp` differs whenever its data on this board may. */
export async function listEntries(ctx: Context, benchmark: Benchmark, which: SQL) {
  const counts = await entriesByLab(ctx, benchmark.id);
  const found = await ctx.db
    .select({
      id: entries.id,
      trackId: entries.trackId,
      lab: { slug: labs.slug, name: labs.name },
      labId: entries.labId,
      entered: isEntered(ctx).mapWith(Number),
      version: entryVersion,
    })
    .from(entries)
    .leftJoin(labs, eq(labs.id, entries.labId))
    .where(and(eq(entries.benchmarkId, benchmark.id), which))
    .orderBy(entries.id);
  return found.map(({ id, trackId, lab, labId, entered, version }) => {
    const track = benchmark.tracks.find((track) => track.id === trackId) ?? null;
    const otherEntries = labId === null ? 0 : (counts.get(labId) ?? 0) - entered;
    const stamp = JSON.stringify([id, version, benchmark.edition.id, lab, track, otherEntries]);
    return { id, lab, track, otherEntries, stamp };
  });
}

export type ListedEntry = Awaited<ReturnType<typeof listEntries>>[number];
