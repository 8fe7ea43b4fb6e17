import type { RunView } from "@/lib/contracts/api/runs";
import { baselineScore, scoreRun } from "@/lib/scoring";
import { isMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { gradeHistory, rerunLinks } from "../corrections/history";
import { inspectionBy } from "../inspections/answer";
import { describeRunMarks } from "../integrity/marks";
import { summarizeSubmission } from "../submissions/access";
import { openRun } from "./access";
import { describeGrading } from "./grading";
import { describeProgress } from "./progress";
import { describeRun } from "./results";

export async function getRun(ctx: Context, actor: Actor, id: string): Promise<RunView> {
  const opened = await openRun(ctx, actor, id);
  const { run, edition, task, canManage, ...submission } = opened;
  const scored = scoreRun(task, run.results, edition.rules);
  return {
    ...describeRun(run, edition, canManage),
    title: task.spec.title,
    taskVersion: task.hash,
    submission: summarizeSubmission(submission),
    unit: opened.unit,
    baselineScore: baselineScore(task, edition.rules),
    canManage,
    canRelease: isMaintainer(actor) && run.status === "infrastructure" && !submission.submission.cancelledAt,
    subtasks: task.spec.subtasks.map((subtask, s) => {
      const { primary, complete, score, metrics } = scored.subtasks[s]!;
      return {
        subtask: subtask.slug,
        title: subtask.title,
        primary,
        complete,
        score: run.results ? score : null,
        metrics: subtask.metrics.map(({ title, direction, scored, baseline, reference }, m) => ({
          ...metrics[m]!,
          ...{ title, direction, scored, baseline, reference },
        })),
      };
    }),
    grades: await gradeHistory(ctx, opened),
    ...(await rerunLinks(ctx, id)),
    inspects: (await inspectionBy(ctx, id))?.runId ?? null,
    marks: await describeRunMarks(ctx, opened),
    grading: await describeGrading(ctx, opened),
    ...(await describeProgress(ctx, actor, opened)),
  };
}
