import { eq, or } from "drizzle-orm";
import type { RunView } from "@/lib/contracts/api/runs";
import { effectiveLimits } from "@/lib/contracts/limits";
import { runs } from "@/lib/db";
import type { Actor } from "../actor";
import { describeAttempts } from "../attempts/describe";
import { resumePointOf } from "../attempts/resume";
import type { Context } from "../context";
import { placeInQueue } from "../queue/places";
import { spendingOf } from "../spending/totals";
import { findSubmission } from "../submissions/access";
import { describeSaved } from "../workspaces/locate";
import type { OpenedRun } from "./access";
import { stopSentence } from "./stop-sentence";

/** How far a run has come, and what it has used. */
export async function describeProgress(ctx: Context, actor: Actor, opened: OpenedRun) {
  const { run, task, track, submission, canManage } = opened;
  const { id, status } = run;
  const limits = effectiveLimits(track.limits!, task.spec);
  const attempts = await describeAttempts(ctx, id, canManage);
  const { extendsRunId, ...relatives } = await findRelatives(ctx, actor, id);
  const startedFrom = async () => (await resumePointOf(ctx, { id, extendsRunId }))?.usedSec ?? 0;
  return {
    ...relatives,
    limits,
    attempts,
    usedSec: await usedSecOf(ctx, attempts, startedFrom),
    spending: submission.grant?.models.length ? await spendingOf(ctx, id) : null,
    maySpendOutside: Boolean(submission.grant?.variables.length) && limits.network !== "none",
    stopped: stopSentence({ status, limits, attempts }),
    queue: status === "queued" ? await placeInQueue(ctx, id) : null,
    canResume: canManage && status === "paused" && attempts.every(({ endedAt }) => endedAt !== null),
    files: canManage ? await describeSaved(ctx, id, run.gradedAs) : null,
  };
}

async function usedSecOf(
  { clock }: Context,
  attempts: RunView["attempts"],
  startedFrom: () => Promise<number>,
) {
  const latest = attempts.findLast(({ gradeOnly, startedAt }) => !gradeOnly && startedAt);
  if (!latest) return null;
  const { usage, agentEnd, timings, startedAt, endedAt } = latest;
  if (usage?.usedSec !== undefined) return usage.usedSec;
  const agentMs = agentEnd?.durationMs ?? timings?.agentMs;
  if (agentMs !== undefined) return agentMs / 1000;
  // Its runner has not reported yet, or is of a release that reports only at the end.
  return endedAt ? null : (await startedFrom()) + (clock.now().getTime() - Date.parse(startedAt!)) / 1000;
}

/** A public run may extend a private one, or the other way round, so each is named only to those who see it. */
async function findRelatives(ctx: Context, actor: Actor, id: string) {
  const rows = await ctx.db
    .select()
    .from(runs)
    .where(or(eq(runs.id, id), eq(runs.extendsRunId, id)))
    .orderBy(runs.position);
  const { extendsRunId } = rows.find((run) => run.id === id)!;
  const earlier = extendsRunId ? await ctx.db.select().from(runs).where(eq(runs.id, extendsRunId)) : [];

  async function visible(related: typeof rows) {
    const seen = [];
    for (const run of related) {
      const found = await findSubmission(ctx, actor, run.submissionId);
      if (found) seen.push({ id: run.id, track: found.track.name });
    }
    return seen;
  }
  return {
    extendsRunId,
    extends: (await visible(earlier))[0] ?? null,
    extendedBy: await visible(rows.filter((run) => run.id !== id)),
  };
}
