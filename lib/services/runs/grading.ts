import type { GradingView } from "@/lib/contracts/api/grading";
import { asksModels } from "@/lib/contracts/graders";
import { baselineScore, referenceScore, scoreRun } from "@/lib/scoring";
import type { Context } from "../context";
import { findingsOf } from "../findings/read";
import { judgingCostOf } from "../judging/cost";
import { rubricSummaryOf } from "../rubrics/summary";
import type { OpenedRun } from "./access";

export async function describeGrading(ctx: Context, opened: OpenedRun): Promise<GradingView> {
  const { grader, trustsLogs = false, stages, gradesCheckpoints } = opened.task.spec;
  const { tests = null, judges = [], substitutes = [], overridden = 0 } = opened.run.notes ?? {};
  return {
    ...{ tests, judges, substitutes, overridden, trustsLogs },
    kind: grader?.kind ?? "script",
    judging: asksModels(grader) ? await judgingCostOf(ctx, opened.run.gradedAs) : null,
    incomplete: await rubricSummaryOf(ctx, opened),
    overTime: gradesCheckpoints ? await scoreOverTime(ctx, opened) : null,
    stages: stages ? await describeStages(ctx, opened) : [],
  };
}

async function scoreOverTime(ctx: Context, { run, task, edition: { rules } }: OpenedRun) {
  // Its checkpoints are not kept for a regrade, and the curve of one grader must not end in the score of another.
  if (run.gradedAs !== run.id || run.owesRegrade) return null;
  const found = await findingsOf(ctx, run.id, "checkpoint");
  if (found.length === 0) return null;
  // A checkpoint's tests are not kept, so its completion would not be the same measure as the run's.
  const byTests = scoreRun(task, run.results, rules, run.notes?.tests).tests !== undefined;
  const checkpoints = found.map(({ usedSec, results }) => {
    const scored = results && scoreRun(task, results, rules);
    return {
      usedSec,
      score: scored?.score ?? null,
      completion: scored && !byTests ? scored.completion : null,
    };
  });
  return {
    checkpoints: checkpoints.sort((a, b) => a.usedSec - b.usedSec),
    baseline: baselineScore(task, rules),
    reference: referenceScore(task, rules),
  };
}

async function describeStages(ctx: Context, { run, task, canManage }: OpenedRun) {
  const [found] = await findingsOf(ctx, run.id, "stage");
  return (found?.turns ?? []).map((turn) => ({
    ...turn,
    title: task.spec.stages?.find(({ slug }) => slug === turn.stage)?.title ?? turn.stage,
    feedback: canManage ? turn.feedback : "",
  }));
}
