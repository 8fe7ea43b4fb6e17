import type { DraftView } from "@/lib/contracts/api/drafts";
import { Refusal } from "@/lib/contracts/errors";
import { bundles } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import type { TaskVersion } from "../benchmarks/pin";
import { hasBundle } from "../bundles";
import { startCheck } from "../checks";
import { transact, type Context, type Transaction } from "../context";
import { lockDraft, requireOpenDraft, type Draft } from "./access";
import { getDraft, scoringProblems } from "./get";

export const versionOf = ({ slug, hash, spec, instruction }: Draft): TaskVersion => ({
  ...{ slug, hash, spec, instruction },
  runnable: true,
});

/** Runs will name this version, so its archive must outlive the draft's next edit. */
async function keepAsBundle(ctx: Transaction, { hash, blob, archiveBytes, fileCount }: Draft): Promise<void> {
  if (await hasBundle(ctx, hash)) return;
  const archive = { blob: blob!, archiveBytes };
  await ctx.db
    .insert(bundles)
    .values({ ...archive, hash, fileCount, createdAt: ctx.clock.now() })
    .onConflictDoUpdate({ target: bundles.hash, set: archive });
}

export async function checkDraft(ctx: Context, actor: Actor, id: string, seen: string): Promise<DraftView> {
  const user = requireMaintainer(actor);
  const draft = await transact(ctx, async (ctx) => {
    const { draft } = await lockDraft(ctx, user, id);
    requireOpenDraft(draft, seen);
    const problems = scoringProblems(draft, await loadBenchmark(ctx, draft.benchmark.slug));
    if (problems.length > 0) throw new Refusal("invalid", `It cannot be checked yet. ${problems.join(" ")}`);
    await keepAsBundle(ctx, draft);
    return draft;
  });
  await startCheck(ctx, user, { benchmark: draft.benchmark.slug, version: versionOf(draft) });
  return getDraft(ctx, user, id);
}
