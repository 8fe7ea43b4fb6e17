import { eq, inArray, max } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { grades, runs, submissions, tasks, taskVersions } from "@/lib/db";
import { sha256 } from "@/lib/formats/signature";
import type { Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import type { Context, Transaction } from "../context";
import { openEntry } from "../entries/access";
import { isRankedRunOf } from "../ledger/tally";
import { entersStatistics, runsOn, type RunWithResults } from "../runs/results";

export async function openEntryRunHere(ctx: Context, actor: Actor, id: string) {
  const { entry, benchmarkSlug } = await openEntry(ctx, actor, id);
  if (entry.outside)
    throw new Refusal("conflict", "This entry was run elsewhere, so the portal has no runs of it to review.");
  return { entry, benchmark: { slug: benchmarkSlug } };
}

export function lockEntryRuns({ db }: Transaction, entryId: string) {
  return db
    .select({ run: runs, task: { slug: tasks.slug } })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(isRankedRunOf(entryId))
    .orderBy(runs.position)
    .for("no key update", { of: runs });
}

/** Those of the runs that are graded, each with the grade that counts for it. */
export async function withGradeIds({ db }: Context, found: RunWithResults[]) {
  const graded = found.filter(({ status }) => status === "graded");
  const holders = graded.map(({ gradedAs }) => gradedAs);
  const newest = await db
    .select({ runId: grades.runId, id: max(grades.id) })
    .from(grades)
    .where(inArray(grades.runId, holders))
    .groupBy(grades.runId);
  const ids = new Map(newest.map(({ runId, id }) => [runId, id]));
  return graded.map(({ id, status, gradedAs }) => ({ id, status, gradedAs, gradeId: ids.get(gradedAs) }));
}

export type GradedRun = Awaited<ReturnType<typeof withGradeIds>>[number];

/** The runs that an entry's score on the board comes from. */
export async function resultsOnBoard(ctx: Context, benchmark: string, entryId: string) {
  const { edition } = await loadBenchmark(ctx, benchmark);
  const found = await runsOn(ctx, edition, eq(submissions.entryId, entryId));
  return withGradeIds(ctx, found.filter(entersStatistics));
}

export const revisionOf = (found: GradedRun[]) =>
  sha256(JSON.stringify(found.map(({ id, gradeId }) => [id, gradeId])));
