import type { RulingRequest, RunRubric } from "@/lib/contracts/api/run-rubrics";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { requireMaintainer, type Actor } from "../actor";
import { transact, type Context } from "../context";
import { findingsOf } from "../findings/read";
import { disqualify, readRulings, reinstate, requireRulable } from "../integrity/rulings";
import { lockRun } from "../runs/settle";
import { openRubric } from "./access";

export async function rulingsOf(
  ctx: Context,
  runId: string,
  withNames: boolean,
): Promise<RunRubric["rulings"]> {
  return (await readRulings(ctx, runId)).map(({ disqualifies, flag, reason, by, createdAt }) => ({
    disqualifies,
    address: flag?.address ?? null,
    reason,
    by: withNames ? by : null,
    at: createdAt.toISOString(),
  }));
}

/** The same ruling as any other, made on a flag of the rubric's monitor. */
export async function ruleOnFlag(
  ctx: Context,
  actor: Actor,
  id: string,
  { flag: place, reason }: RulingRequest,
) {
  const by = requireMaintainer(actor);
  const opened = await openRubric(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    const run = (await lockRun(ctx, id))!;
    if (place === null) {
      await reinstate(ctx, by, opened, run, reason);
      return DONE;
    }
    requireRulable(run);
    const [monitored] = await findingsOf(ctx, id, "monitor");
    const flag = monitored?.flags[place];
    if (!flag)
      throw new Refusal("invalid", `The monitor raised no flag ${place} on this run. They count from 0.`);
    await disqualify(ctx, by, opened, run, { reason, flag });
    return DONE;
  });
}
