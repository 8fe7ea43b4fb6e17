import type { GradingView } from "@/lib/contracts/api/grading";
import { isRefusal } from "@/lib/contracts/errors";
import { scoreRubric } from "@/lib/scoring/rubric";
import type { Context } from "../context";
import type { OpenedRun } from "../runs/access";
import { judgedAs, restsOnTree } from "./access";
import { gradedTreeOf } from "./graded";

/** The range of a run whose judging has begun and has given no score yet. Any other run costs no query. */
export async function rubricSummaryOf(
  ctx: Context,
  { run, task }: OpenedRun,
): Promise<GradingView["incomplete"]> {
  const { grader } = task.spec;
  if (grader?.kind !== "rubric" || run.status === "graded" || !restsOnTree(run.status)) return null;
  const graded = await gradedTreeOf(ctx, { runId: judgedAs(run), hash: task.hash, grader }).catch(
    (error: unknown) => {
      // The run's page must open even if its task's files are lost.
      if (isRefusal(error)) return null;
      throw error;
    },
  );
  if (!graded?.begun) return null;
  const { score, low, high, leaves } = scoreRubric(graded.tree);
  return score === null ? { low, high, ungraded: leaves.ungraded, total: leaves.total } : null;
}
