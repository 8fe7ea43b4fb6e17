import { eq } from "drizzle-orm";
import type { ChangeKind } from "@/lib/contracts/api/corrections";
import { asksModels } from "@/lib/contracts/graders";
import { effectiveLimits } from "@/lib/contracts/limits";
import type { TaskSpec } from "@/lib/contracts/task";
import { benchmarks, corrections } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { requireJudges } from "../judging/check";
import { getCorrection } from "./get";
import { holdProposal, type Proposal } from "./stored";

const setStart = ({ db }: Transaction, { correction }: Proposal, startedAt: Date | null) =>
  db.update(corrections).set({ startedAt }).where(eq(corrections.id, correction.id));

const specsFor = ({ correction, target }: Proposal, kinds: ChangeKind[]) =>
  target.tasks
    .filter(({ slug }) => correction.changes.some(({ task, kind }) => task === slug && kinds.includes(kind)))
    .map(({ spec }) => spec);

/** Nobody need agree to a regrade that takes no GPU and pays no judge. */
export async function startIfFree(ctx: Transaction, proposal: Proposal): Promise<void> {
  const specs = specsFor(proposal, ["regrade"]);
  const costs = (spec: TaskSpec) =>
    asksModels(spec.grader) ||
    proposal.benchmark.tracks.some(({ limits }) => limits && effectiveLimits(limits, spec).gpus > 0);
  await setStart(ctx, proposal, specs.length > 0 && !specs.some(costs) ? ctx.clock.now() : null);
}

/** Has the lab that the correction names pay, once its keys and the prices are seen to be there. */
export async function engageJudges(ctx: Transaction, proposal: Proposal, check: boolean): Promise<void> {
  const { benchmark } = proposal;
  const { judgeLabId } = proposal.correction;
  const specs = specsFor(proposal, ["regrade", "rerun"]);
  if (check) await requireJudges(ctx, judgeLabId ?? benchmark.judgeLabId, specs, "push");
  if (judgeLabId !== null && judgeLabId !== benchmark.judgeLabId)
    await ctx.db.update(benchmarks).set({ judgeLabId }).where(eq(benchmarks.id, benchmark.id));
}

export async function startRegrade(ctx: Context, actor: Actor, id: string) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const proposal = await holdProposal(ctx, id);
    if (proposal.correction.startedAt) return;
    await engageJudges(ctx, proposal, true);
    await setStart(ctx, proposal, ctx.clock.now());
    await audit(ctx, by, "correction.regrade-started", id, { benchmark: proposal.benchmark.slug });
  });
  return getCorrection(ctx, actor, id);
}
