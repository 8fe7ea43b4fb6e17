import type { Disqualification } from "@/lib/contracts/api/integrity";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { canBeRuledOn } from "@/lib/contracts/review";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context } from "../context";
import { openRun } from "../runs/access";
import { lockRun } from "../runs/settle";
import { lockEntryRuns, openEntryRunHere } from "./entry-runs";
import { chooseFlags, recordDecisions } from "./flags";
import { disqualify, reinstate, strike } from "./rulings";

/** It needs no flag: a person may see what no detector did. */
export async function disqualifyRun(
  ctx: Context,
  actor: Actor,
  id: string,
  { reason, flags }: Disqualification,
) {
  const by = requireMaintainer(actor);
  const opened = await openRun(ctx, actor, id);
  if (opened.submission.trial)
    throw new Refusal("conflict", "This is a trial of the portal's own, which no board counts.");
  return transact(ctx, async (ctx) => {
    const run = (await lockRun(ctx, id))!;
    await disqualify(ctx, by, opened, run, { reason });
    await recordDecisions(ctx, by, await chooseFlags(ctx, id, flags), "confirmed", reason);
    return DONE;
  });
}

export async function reinstateRun(ctx: Context, actor: Actor, id: string, { reason }: { reason: string }) {
  const by = requireMaintainer(actor);
  const opened = await openRun(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    await reinstate(ctx, by, opened, (await lockRun(ctx, id))!, reason);
    return DONE;
  });
}

/** For a violation that is in the agent itself. Each run gets a ruling of its own, and is reinstated on its own. */
export async function disqualifyEntry(
  ctx: Context,
  actor: Actor,
  id: string,
  { reason }: { reason: string },
) {
  const by = requireMaintainer(actor);
  const { benchmark } = await openEntryRunHere(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    const ended = (await lockEntryRuns(ctx, id)).filter(({ run }) => canBeRuledOn(run.status));
    if (ended.length === 0)
      throw new Refusal("conflict", "The entry has no run that has ended and is not yet disqualified.");
    for (const { run } of ended) await strike(ctx, by, id, run, { reason });
    const runs = ended.map(({ run }) => run.id);
    await audit(ctx, by, "entry.disqualified", id, { benchmark: benchmark.slug, entry: id, runs, reason });
    return DONE;
  });
}
