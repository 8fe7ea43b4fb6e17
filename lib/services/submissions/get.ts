import { eq } from "drizzle-orm";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { judgesOf } from "@/lib/contracts/graders";
import { submissions } from "@/lib/db";
import { baselineScore, referenceScore } from "@/lib/scoring";
import type { Actor } from "../actor";
import { whyJobsWait } from "../attempts/describe";
import { describeRunTrack, loadBenchmark, loadEdition, pinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { placesInQueue } from "../queue/places";
import { describeRun, runsWithResults } from "../runs/results";
import { openSubmission, summarizeSubmission } from "./access";
import { describeExtensions } from "./extensions";

export async function getSubmission(ctx: Context, actor: Actor, id: string): Promise<SubmissionView> {
  const found = await openSubmission(ctx, actor, id);
  const ranOn = await loadEdition(ctx, found.submission.editionId);
  // A trial is about its own edition, whatever the board pins.
  const current = found.submission.trial ? ranOn : (await loadBenchmark(ctx, found.benchmark.slug)).edition;
  const stored = await runsWithResults(ctx, eq(submissions.id, id), current);
  const editionOf = ({ pinned }: { pinned: boolean }) => (pinned ? current : ranOn);
  const runs = stored.map((run) => describeRun(run, editionOf(run), found.canManage));
  const tasks = ranOn.tasks.flatMap(({ slug }) => {
    const first = stored[runs.findIndex((run) => run.task === slug)];
    if (!first) return [];
    return { ...pinnedTask(editionOf(first), first.taskVersionId), rules: editionOf(first).rules };
  });
  const places = runs.some((run) => run.status === "queued") ? await placesInQueue(ctx) : undefined;
  const own = runs.flatMap((run) => places?.get(run.id) ?? []);
  const offered = runs.flatMap((run) => (run.status === "queued" && !places?.has(run.id) ? run.id : []));
  const reasons = new Set([
    ...own.flatMap(({ waiting }) => waiting ?? []),
    ...(await whyJobsWait(ctx, offered)),
  ]);
  const moving = own.filter(({ waiting }) => waiting === null);
  const positions = (moving.length > 0 ? moving : own).map(({ position }) => position);
  return {
    ...summarizeSubmission(found),
    track: describeRunTrack(found.track),
    unit: found.unit,
    canManage: found.canManage,
    waiting: [...reasons].join(" ") || null,
    queuePosition: positions.length > 0 ? Math.min(...positions) : null,
    ...(await describeExtensions(ctx, actor, found)),
    tasks: tasks.map((task) => ({
      task: task.slug,
      title: task.spec.title,
      baselineScore: baselineScore(task, task.rules),
      referenceScore: referenceScore(task, task.rules),
      judges: judgesOf(task.spec.grader),
      trustsLogs: task.spec.trustsLogs ?? false,
    })),
    runs: tasks
      .flatMap((task) => runs.filter((run) => run.task === task.slug))
      .map((run) => ({ ...run, queuePosition: places?.get(run.id)?.position ?? null })),
  };
}
