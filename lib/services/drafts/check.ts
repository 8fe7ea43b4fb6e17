import type { DraftView } from "@/lib/contracts/api/drafts";
import { Refusal } from "@/lib/contracts/errors";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import type { TaskVersion } from "../benchmarks/pin";
import { hasBundle, nameBundle } from "../bundles";
import { startCheck } from "../checks/start";
import { transact, type Context } from "../context";
import { lockDraft, requireOpenDraft, type Draft } from "./access";
import { getDraft, scoringProblems } from "./get";

export const versionOf = ({ slug, hash, spec, instruction }: Draft): TaskVersion => ({
  ...{ slug, hash, spec, instruction },
  runnable: true,
});

export async function checkDraft(ctx: Context, actor: Actor, id: string, seen: string): Promise<DraftView> {
  const user = requireMaintainer(actor);
  const draft = await transact(ctx, async (ctx) => {
    const { draft } = await lockDraft(ctx, user, id);
    requireOpenDraft(draft, seen);
    const problems = scoringProblems(draft, await loadBenchmark(ctx, draft.benchmark.slug));
    if (problems.length > 0) throw new Refusal("invalid", `It cannot be checked yet. ${problems.join(" ")}`);
    // Runs will name this version, so its archive must outlive the draft's next edit.
    if (!(await hasBundle(ctx, draft.hash))) await nameBundle(ctx, { ...draft, blob: draft.blob! });
    return draft;
  });
  await startCheck(ctx, user, { benchmark: draft.benchmark.slug, version: versionOf(draft) });
  return getDraft(ctx, user, id);
}
