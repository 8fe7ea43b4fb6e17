import type { OverrideRequest } from "@/lib/contracts/api/run-rubrics";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { isFinal } from "@/lib/contracts/status";
import { leafOverrides } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { finishRun, lockRun } from "../runs/settle";
import { findLeaf, openRubric, restsOnTree } from "./access";
import { gradedTreeOf } from "./graded";
import { regrade } from "./regrade";

const UNDONE =
  "Held for a maintainer. Grading incomplete: an override was withdrawn, and the judge gave that leaf no grade.";

/** A run that is still being judged takes it up when its attempt ends. */
export async function overrideLeaf(
  ctx: Context,
  actor: Actor,
  { id, path }: { id: string; path: string },
  { grade, reason }: OverrideRequest,
) {
  const by = requireMaintainer(actor);
  const opened = await openRubric(ctx, actor, id);
  await findLeaf(ctx, opened, path);
  return transact(ctx, async (ctx) => {
    const own = (await lockRun(ctx, id))!;
    const run = (await lockRun(ctx, opened.run.gradedAs))!;
    const { status } = own.status === "disqualified" ? own : run;
    if (!restsOnTree(status))
      throw new Refusal("conflict", `This run is ${status}, so its rubric gives it no score.`);
    const { begun, overrides } = await gradedTreeOf(ctx, opened);
    if (!begun) throw new Refusal("conflict", "The judging of this run has not begun.");
    if (grade === null && !overrides.has(path))
      throw new Refusal("conflict", `Leaf ${path} has no override to withdraw.`);

    await ctx.db
      .insert(leafOverrides)
      .values({ runId: run.id, path, grade, reason, userId: by.userId, createdAt: ctx.clock.now() });
    await audit(ctx, by, grade === null ? "leaf.restored" : "leaf.overridden", id, {
      benchmark: opened.benchmark.slug,
      path,
      grade,
      reason,
    });
    if (!isFinal(run.status)) return DONE;
    const complete = await regrade(ctx, run);
    if (complete && run.status === "infrastructure") await finishRun(ctx, run, "graded", null);
    if (!complete && run.status === "graded") await finishRun(ctx, run, "infrastructure", UNDONE);
    return DONE;
  });
}
