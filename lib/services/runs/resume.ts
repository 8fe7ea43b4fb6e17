import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { notFound, requireUser, roleIn, type Actor } from "../actor";
import { dispatch } from "../attempts/dispatch";
import { liveAttemptOf, requeue } from "../attempts/lifecycle";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { unstartedReruns } from "../corrections/rerun";
import { findSubmission } from "../submissions/access";
import { lockRun } from "./settle";

/** Puts a run that waits for its lab back in the queue, with its seed and its last checkpoint. */
export async function resumeRun(ctx: Context, actor: Actor, id: string) {
  const user = requireUser(actor);
  await transact(ctx, async (ctx) => {
    const run = await lockRun(ctx, id);
    const access = run && (await findSubmission(ctx, user, run.submissionId));
    if (!run || !access) throw notFound("run");
    if (!access.canManage) throw new Refusal("forbidden", "Only the lab that made a run can resume it.");
    if (run.status !== "paused") {
      throw new Refusal("conflict", `Only a paused run can be resumed, and this one is ${run.status}.`);
    }
    if (await liveAttemptOf(ctx, id)) {
      throw new Refusal(
        "conflict",
        "Its runner is still trying the provider, and goes on by itself as soon as a call is taken.",
      );
    }
    const reruns = await unstartedReruns(ctx, run);
    if (reruns.length > 0 && (await roleIn(ctx, user, access.submission.labId)) === null)
      throw new Refusal("forbidden", "A rerun spends its lab's keys, so only that lab can start it.");
    for (const one of reruns.length > 0 ? reruns : [run])
      await requeue(ctx, one, one.faults, "Resumed by its lab.");
    await audit(ctx, user, "run.resumed", id);
  });
  await dispatch(ctx);
  return DONE;
}
