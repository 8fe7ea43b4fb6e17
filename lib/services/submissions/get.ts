import { eq } from "drizzle-orm";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { judgesOf } from "@/lib/contracts/graders";
import { submissions } from "@/lib/db";
import { baselineScore, referenceScore } from "@/lib/scoring";
import type { Actor } from "../actor";
import { describeRunTrack, loadEdition } from "../benchmarks/load";
import type { Context } from "../context";
import { placesInQueue } from "../queue";
import { describeRun, runsWithResults } from "../runs/results";
import { openSubmission, summarizeSubmission } from "./access";
import { describeExtensions } from "./extensions";

export async function getSubmission(ctx: Context, actor: Actor, id: string): Promise<SubmissionView> {
  const found = await openSubmission(ctx, actor, id);
  const edition = await loadEdition(ctx, found.submission.editionId);
  const runs = (await runsWithResults(ctx, eq(submissions.id, id))).map((run) =>
    describeRun(run, edition, found.canManage),
  );
  const tasks = edition.tasks.filter((task) => runs.some((run) => run.task === task.slug));
  const places = runs.some((run) => run.status === "queued") ? await placesInQueue(ctx) : undefined;
  const own = runs.flatMap((run) => places?.get(run.id) ?? []);
  const reasons = new Set(own.flatMap(({ waiting }) => waiting ?? []));
  const moving = own.filter(({ waiting }) => waiting === null);
  const positions = (moving.length > 0 ? moving : own).map(({ position }) => position);
  return {
    ...summarizeSubmission(found),
    track: describeRunTrack(found.track),
    canManage: found.canManage,
    waiting: [...reasons].join(" ") || null,
    queuePosition: positions.length > 0 ? Math.min(...positions) : null,
    ...(await describeExtensions(ctx, actor, found)),
    tasks: tasks.map((task) => ({
      task: task.slug,
      title: task.spec.title,
      baselineScore: baselineScore(task, edition.rules),
      referenceScore: referenceScore(task, edition.rules),
      judges: judgesOf(task.spec.grader),
      trustsLogs: task.spec.trustsLogs ?? false,
    })),
    runs: tasks
      .flatMap((task) => runs.filter((run) => run.task === task.slug))
      .map((run) => ({ ...run, queuePosition: places?.get(run.id)?.position ?? null })),
  };
}
