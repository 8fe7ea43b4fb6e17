import { and, eq } from "drizzle-orm";
import { taskDrafts } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import { checkOf } from "../checks/get";
import { atOneMoment, type Context } from "../context";
import { selectDrafts, unpublished } from "../drafts/access";
import { getDraft } from "../drafts/get";
import { getTaskHistory } from "./get";

/** What only maintainers see of a version: its newest check in full, and the draft that is open under its slug. */
async function curationOf(
  ctx: Context,
  { benchmark, task, version }: { benchmark: string; task: string; version: string },
) {
  const { id } = await loadBenchmark(ctx, benchmark);
  const [draft] = await selectDrafts(
    ctx,
    and(
      unpublished(),
      eq(taskDrafts.benchmarkId, id),
      eq(taskDrafts.slug, task),
      eq(taskDrafts.stage, "draft"),
    ),
  );
  return { check: await checkOf(ctx, id, task, version), draftId: draft?.id ?? null };
}

// A page follows a check only while it runs, so the rest of the page must be of the same moment.

export async function getCuratedTask(ctx: Context, actor: Actor, benchmark: string, task: string) {
  requireMaintainer(actor);
  return atOneMoment(ctx, async (ctx) => {
    const history = await getTaskHistory(ctx, benchmark, task);
    return { history, ...(await curationOf(ctx, { benchmark, task, version: history.last.version })) };
  });
}

export async function getCuratedDraft(ctx: Context, actor: Actor, id: string) {
  requireMaintainer(actor);
  return atOneMoment(ctx, async (ctx) => {
    const draft = await getDraft(ctx, actor, id);
    const { benchmark, task, hash: version } = draft;
    const { check } = await curationOf(ctx, { benchmark: benchmark.slug, task, version });
    return { draft, check };
  });
}
