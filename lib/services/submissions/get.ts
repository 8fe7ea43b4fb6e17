import { eq } from "drizzle-orm";
import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { submissions } from "@/lib/db";
import { baselineScore, referenceScore } from "@/lib/scoring";
import type { Actor } from "../actor";
import { describeRunTrack, loadEdition } from "../benchmarks/load";
import type { Context } from "../context";
import { whyNoRunner } from "../runners/availability";
import { describeRun, runsWithResults } from "../runs/results";
import { openSubmission, summarizeSubmission } from "./access";

export async function getSubmission(ctx: Context, actor: Actor, id: string): Promise<SubmissionView> {
  const found = await openSubmission(ctx, actor, id);
  const edition = await loadEdition(ctx, found.submission.editionId);
  const runs = (await runsWithResults(ctx, eq(submissions.id, id))).map((run) =>
    describeRun(run, edition, found.canManage),
  );
  const tasks = edition.tasks.filter((task) => runs.some((run) => run.task === task.slug));
  return {
    ...summarizeSubmission(found),
    track: describeRunTrack(found.track),
    canManage: found.canManage,
    waiting: runs.some((run) => run.status === "queued")
      ? await whyNoRunner(ctx, found.entry.sandboxed)
      : null,
    tasks: tasks.map((task) => ({
      task: task.slug,
      title: task.spec.title,
      baselineScore: baselineScore(task, edition.rules),
      referenceScore: referenceScore(task, edition.rules),
    })),
    runs: tasks.flatMap((task) => runs.filter((run) => run.task === task.slug)),
  };
}
