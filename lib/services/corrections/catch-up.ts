import { and, eq, inArray, isNotNull, ne, or } from "drizzle-orm";
import { carriedRuns, corrections, only, reruns, runs, submissions, workspaces } from "@/lib/db";
import { holdEdition } from "../benchmarks/lock";
import type { Edition } from "../benchmarks/load";
import { transact, type Context, type Transaction } from "../context";
import { notifyLab } from "../notices/notify";
import { GRADER_DECIDED, runsOn } from "../runs/results";
import { changeRun, lockRun, settleSubmission } from "../runs/settle";
import { whyNoRerun } from "./facts";
import { queueReruns, readyToRerun } from "./rerun";
import { amongRuns, queueRegrades } from "./stage";
import { findCorrection, lockCorrection, type Correction } from "./stored";

const reinstated = ({ db }: Context, correctionId?: string) =>
  db
    .select({ correctionId: reruns.correctionId, runId: reruns.runId })
    .from(reruns)
    .innerJoin(runs, eq(runs.id, reruns.ofRunId))
    .where(
      and(
        eq(reruns.withheld, true),
        ne(runs.status, "disqualified"),
        correctionId ? eq(reruns.correctionId, correctionId) : undefined,
      ),
    );

const dueForRegrade = ({ db }: Context) =>
  db
    .select({ correctionId: carriedRuns.correctionId, runId: carriedRuns.runId })
    .from(carriedRuns)
    .innerJoin(corrections, eq(corrections.id, carriedRuns.correctionId))
    .innerJoin(runs, eq(runs.id, carriedRuns.runId))
    .leftJoin(workspaces, eq(workspaces.runId, runs.id))
    .where(
      and(
        eq(carriedRuns.owed, true),
        isNotNull(corrections.startedAt),
        or(
          inArray(runs.status, [...GRADER_DECIDED, "cancelled"]),
          and(eq(runs.status, "infrastructure"), isNotNull(workspaces.runId)),
        ),
      ),
    );

/** For upkeep: regrades or reruns what has ended, been released or been reinstated since a correction passed over it. */
export async function catchUpCorrections(ctx: Context): Promise<void> {
  const due = await dueForRegrade(ctx).unionAll(reinstated(ctx));
  for (const id of new Set(due.map(({ correctionId }) => correctionId))) {
    await transact(ctx, async (ctx) => {
      const { edition } = await holdEdition(ctx, (await findCorrection(ctx, id)).benchmark.slug);
      const correction = await lockCorrection(ctx, id);
      await regradeOrRerun(ctx, correction, edition);
      for (const { runId } of await reinstated(ctx, id)) await release(ctx, runId, edition);
    });
  }
}

async function regradeOrRerun(ctx: Transaction, correction: Correction, edition: Edition) {
  const { id, state } = correction;
  const lost = await queueRegrades(ctx, correction);
  if (lost.length === 0) return;
  await ctx.db
    .delete(carriedRuns)
    .where(and(eq(carriedRuns.correctionId, id), amongRuns(lost.map((run) => run.id))));
  const replaced = lost.filter((run) => {
    const task = edition.tasks.find(({ versionId }) => versionId === run.taskVersionId);
    return state === "applied" && task && !whyNoRerun(ctx, run, task.hash);
  });
  await queueReruns(ctx, { correctionId: id, editionId: edition.id }, replaced);
}

async function release(ctx: Transaction, runId: string, edition: Edition): Promise<void> {
  const run = (await lockRun(ctx, runId))!;
  await ctx.db.update(reruns).set({ withheld: false }).where(eq(reruns.runId, runId));
  const submission = only(
    await ctx.db.select().from(submissions).where(eq(submissions.id, run.submissionId)),
  );
  const wanted = !submission.cancelledAt && (await runsOn(ctx, edition, eq(runs.id, runId))).length > 0;
  const change = wanted
    ? readyToRerun(ctx, submission)
    : ({
        status: "cancelled",
        detail: "The run that it replaces was reinstated when it was no longer needed.",
      } as const);
  await changeRun(ctx, run, change);
  await settleSubmission(ctx, run.submissionId);
  if (change.status === "paused") await notifyLab(ctx, { runId, kind: "rerun" });
}
