import type { Preview } from "@/lib/contracts/api/corrections";
import { asksModels } from "@/lib/contracts/graders";
import { effectiveLimits } from "@/lib/contracts/limits";
import { toUsd } from "@/lib/contracts/models";
import type { Benchmark } from "../benchmarks/load";
import { HOUR_SEC, type Context } from "../context";
import { judgingCostOf } from "../judging/cost";
import type { Affected } from "./fates";

type Estimate = Preview["gpuHours"];

const NOTHING: Estimate = { expected: 0, most: 0 };

const total = (parts: Estimate[]) =>
  parts.reduce(
    (sum, { expected, most }) => ({
      expected: sum.expected === null || expected === null ? null : sum.expected + expected,
      most: sum.most + most,
    }),
    NOTHING,
  );

function gpuHoursOf({ tracks }: Benchmark, { fate, run, facts, to }: Affected): Estimate {
  const { spec } = to!;
  const { gpus, timeSec } = effectiveLimits(tracks.find(({ id }) => id === facts.trackId)!.limits!, spec);
  if (gpus === 0) return NOTHING;
  const again = fate === "rerun";
  const [agentMs, agentSec] = again ? [run.agentMs, timeSec] : [0, 0];
  const gradingSec = spec.verifierTimeoutSec * (spec.isolation === "split" ? 2 : 1);
  const known = agentMs !== null && facts.gradeMs !== null;
  return {
    expected: known ? (gpus * (agentMs + facts.gradeMs!)) / 1000 / HOUR_SEC : null,
    most: (gpus * (agentSec + gradingSec)) / HOUR_SEC,
  };
}

async function judgingUsdOf(ctx: Context, { run, to }: Affected): Promise<Estimate> {
  const { grader } = to!.spec;
  if (!asksModels(grader)) return NOTHING;
  const bill = await judgingCostOf(ctx, run.gradedAs);
  return { expected: bill && toUsd(bill.costNanoUsd + bill.unreportedNanoUsd), most: grader.budget_usd };
}

/** Of grading and running these again, for one attempt each. */
export async function costOf(ctx: Context, benchmark: Benchmark, affected: Affected[]) {
  const work = affected.filter(
    ({ fate, facts }) => (fate === "regraded" || fate === "rerun") && facts.ownStatus !== "disqualified",
  );
  const judging: Estimate[] = [];
  for (const one of work) judging.push(await judgingUsdOf(ctx, one));
  return { gpuHours: total(work.map((one) => gpuHoursOf(benchmark, one))), judgingUsd: total(judging) };
}
