import { and, eq } from "drizzle-orm";
import { taskDrafts } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import { checkOf } from "../checks";
import type { Context } from "../context";
import { selectDrafts, unpublished } from "../drafts/access";

/** What only maintainers see of a version: its newest check in full, and the draft that is open under its slug. */
export async function getCuration(
  ctx: Context,
  actor: Actor,
  { benchmark, task, version }: { benchmark: string; task: string; version: string },
) {
  requireMaintainer(actor);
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
