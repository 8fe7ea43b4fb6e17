import { eq } from "drizzle-orm";
import { only, runs } from "@/lib/db";
import { notFound, type Actor } from "../actor";
import { loadBenchmark, loadEdition, pinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { findSubmission } from "../submissions/access";
import { runsWithResults } from "./results";

/** A run is seen by whoever sees its submission: as it stands on the board, or as it ran if it is on none now. */
export async function openRun(ctx: Context, actor: Actor, id: string) {
  const [found] = await ctx.db.select({ submissionId: runs.submissionId }).from(runs).where(eq(runs.id, id));
  const access = found && (await findSubmission(ctx, actor, found.submissionId));
  if (!access) throw notFound("run");
  const current = access.submission.trial
    ? undefined
    : (await loadBenchmark(ctx, access.benchmark.slug)).edition;
  const run = only(await runsWithResults(ctx, eq(runs.id, id), current));
  const edition = current && run.pinned ? current : await loadEdition(ctx, run.editionId);
  return { ...access, run, edition, task: pinnedTask(edition, run.taskVersionId) };
}

export type OpenedRun = Awaited<ReturnType<typeof openRun>>;

/** For what only its lab and the maintainers may read. */
export async function openOwnRun(ctx: Context, actor: Actor, id: string): Promise<OpenedRun> {
  const opened = await openRun(ctx, actor, id);
  if (!opened.canManage) throw notFound("run");
  return opened;
}

export const downloadName = ({ run, task }: OpenedRun, ending: string) =>
  `${task.slug}-${run.id.slice(0, 8)}${ending}`;
