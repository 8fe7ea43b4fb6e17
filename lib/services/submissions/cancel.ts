import { and, eq, isNotNull } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { isFinal } from "@/lib/contracts/status";
import { attempts, runs, submissions } from "@/lib/db";
import { requireUser, roleIn, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { stopAttempt } from "../attempts/stop";
import { audit } from "../audit";
import { loadEdition, pinnedTask } from "../benchmarks/load";
import { transact, type Context, type Transaction } from "../context";
import { isRerun } from "../corrections/is-rerun";
import { finishRun } from "../runs/settle";
import { openSubmission } from "./access";
import { getSubmission } from "./get";

/** Cancelling what has already ended changes nothing. */
export async function cancelSubmission(ctx: Context, actor: Actor, id: string) {
  const user = requireUser(actor);
  await transact(ctx, async (ctx) => {
    const { submission, canManage } = await openSubmission(ctx, user, id);
    if (!canManage) throw new Refusal("forbidden", "Only the lab that made a submission can cancel it.");
    if (submission.trial) {
      throw new Refusal(
        "conflict",
        "These runs are the portal's own, for a task's check or a regrade. To stop a regrade, discard its correction.",
      );
    }
    const all = await ctx.db
      .select()
      .from(runs)
      .where(eq(runs.submissionId, id))
      .orderBy(runs.position)
      .for("no key update");
    const open = all.filter((run) => !isFinal(run.status));
    if (open.length === 0) return;

    // First, so that the end of its last run is not mailed as news.
    await ctx.db.update(submissions).set({ cancelledAt: ctx.clock.now() }).where(eq(submissions.id, id));
    const begun = await whichHaveBegun(ctx, id);
    // The lab knows how each of an extension's or a rerun's runs did before, so it may drop all of them or none.
    const extension = all.some((run) => run.extendsRunId !== null);
    const rerun = (await ctx.db.$count(runs, and(eq(runs.submissionId, id), isRerun))) > 0;
    const allOrNone = (extension || rerun) && begun.size > 0;
    const edition = await loadEdition(ctx, submission.editionId);
    const byLab = (await roleIn(ctx, user, submission.labId)) !== null;
    // The failures that an extension brought with it go too, or they alone would be its entry.
    for (const run of extension && !allOrNone ? all : open) {
      await stopAttempt(
        ctx,
        run,
        pinnedTask(edition, run.taskVersionId).hash,
        "The submission was cancelled.",
      );
      if (!byLab) await finishRun(ctx, run, "cancelled", "Cancelled by a maintainer.");
      else if (begun.has(run.id)) await finishRun(ctx, run, "failed", "Cancelled after it began.");
      else if (allOrNone)
        await finishRun(
          ctx,
          run,
          "failed",
          `Cancelled after the ${extension ? "extension" : "rerun"} began.`,
        );
      else await finishRun(ctx, run, "cancelled", "Cancelled while queued.");
    }
    await audit(ctx, user, "submission.cancelled", id, { runs: open.length });
  });
  await dispatch(ctx);
  return getSubmission(ctx, user, id);
}

/** A run that is queued again after a fault has shown its lab how it was going, so dropping it is not free. */
async function whichHaveBegun({ db }: Transaction, submissionId: string): Promise<Set<string>> {
  const begun = await db
    .select({ id: runs.id })
    .from(attempts)
    .innerJoin(runs, eq(runs.id, attempts.runId))
    .where(and(eq(runs.submissionId, submissionId), isNotNull(attempts.startedAt)));
  return new Set(begun.map(({ id }) => id));
}
