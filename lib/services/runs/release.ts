import { eq } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { only, runs, submissions } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { renewJudging } from "../judging/renew";
import { openRun } from "./access";
import { lockRun, settleSubmission } from "./settle";

export async function releaseRun(ctx: Context, actor: Actor, shownId: string) {
  const by = requireMaintainer(actor);
  const shown = (await openRun(ctx, actor, shownId)).run;
  // What is held of a run that was regraded is its regrade.
  const id = shown.status === "disqualified" ? shown.id : shown.gradedAs;
  await transact(ctx, async (ctx) => {
    const run = (await lockRun(ctx, id))!;
    if (run.status !== "infrastructure") {
      throw new Refusal("conflict", `Only a held run can be released, and this one is ${run.status}.`);
    }
    const submission = only(
      await ctx.db.select().from(submissions).where(eq(submissions.id, run.submissionId)),
    );
    if (submission.cancelledAt)
      throw new Refusal("conflict", "Its submission was cancelled, so it is not to be run.");
    await ctx.db
      .update(runs)
      .set({
        status: "queued",
        detail: "Released by a maintainer.",
        faults: 0,
        dueAt: ctx.clock.now(),
        finishedAt: null,
      })
      .where(eq(runs.id, id));
    await settleSubmission(ctx, run.submissionId);
    if (await renewJudging(ctx, id)) await audit(ctx, by, "judging.renewed", id);
    await audit(ctx, by, "run.released", id);
  });
  await dispatch(ctx);
  return DONE;
}
