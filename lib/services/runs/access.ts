import { eq } from "drizzle-orm";
import { runs } from "@/lib/db";
import { notFound, type Actor } from "../actor";
import { loadEdition, pinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { findSubmission } from "../submissions/access";
import { runsWithResults } from "./results";

/** A run is seen by whoever sees its submission. */
export async function openRun(ctx: Context, actor: Actor, id: string) {
  const [run] = await runsWithResults(ctx, eq(runs.id, id));
  const access = run && (await findSubmission(ctx, actor, run.submissionId));
  if (!run || !access) throw notFound("run");
  const edition = await loadEdition(ctx, run.editionId);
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
