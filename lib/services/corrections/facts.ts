import { and, eq, exists, sql, type SQL } from "drizzle-orm";
import { attempts, entries, runs, submissions, workspaces } from "@/lib/db";
import { isWithdrawn } from "../boards/listing";
import type { Context } from "../context";

const gradeMs: SQL<number | null> = sql`(
  select (${attempts.timings} ->> 'gradeMs')::numeric from ${attempts}
  where ${attempts.runId} = ${runs.id} order by ${attempts.number} desc limit 1
)`.mapWith(Number);

/** What decides whether runs can be graded or run again, whatever edition they stand on. */
export function factsOf(ctx: Context, where: SQL | undefined) {
  const { db } = ctx;
  const verdict = and(eq(attempts.runId, runs.id), eq(attempts.state, "failed"));
  return db
    .select({
      id: runs.id,
      seed: runs.seed,
      ownStatus: runs.status,
      extendsRunId: runs.extendsRunId,
      submissionId: submissions.id,
      grant: submissions.grant,
      submissionEnded: sql<boolean>`${submissions.finishedAt} is not null`,
      submissionCancelled: sql<boolean>`${submissions.cancelledAt} is not null`,
      entryId: entries.id,
      trackId: entries.trackId,
      agentHash: entries.agentHash,
      sandboxed: entries.sandboxed,
      withdrawn: isWithdrawn(ctx).mapWith(Boolean),
      saved: sql<boolean>`${workspaces.runId} is not null`,
      failedByRunner: exists(db.select({ id: attempts.id }).from(attempts).where(verdict)).mapWith(Boolean),
      gradeMs,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .leftJoin(workspaces, eq(workspaces.runId, runs.id))
    .where(where)
    .orderBy(runs.position);
}

export type RunFacts = Awaited<ReturnType<typeof factsOf>>[number];

/** A held run of a cancelled submission will never be released. */
export const isAbandoned = ({ ownStatus, submissionCancelled }: RunFacts) =>
  ownStatus === "cancelled" || (ownStatus === "infrastructure" && submissionCancelled);

/**
 * What a new grader can do for a run. It may grade what the old one failed or crashed on, but a run that its lab
 * cancelled, or that left nothing, keeps its failure. `later` has no outcome yet, or is disqualified.
 */
export function gradability(run: RunFacts): "gradable" | "keeps" | "lost" | "later" {
  const { ownStatus, saved, failedByRunner } = run;
  if (ownStatus === "graded") return saved ? "gradable" : "lost";
  if (ownStatus === "failed") return saved && failedByRunner ? "gradable" : "keeps";
  if (ownStatus === "cancelled") return "keeps";
  return ownStatus === "infrastructure" && saved ? "gradable" : "later";
}

export const spendsKeys = ({ grant }: Pick<RunFacts, "grant">) =>
  grant !== null && Object.keys(grant.keys).length + grant.variables.length > 0;

export type NoRerun = "extension" | "withdrawn" | "unsandboxed";

export function whyNoRerun({ policy }: Context, run: RunFacts, hash: string): NoRerun | null {
  if (run.withdrawn) return "withdrawn";
  if (run.extendsRunId !== null) return "extension";
  return run.sandboxed || policy.bundled.has(hash) ? null : "unsandboxed";
}
