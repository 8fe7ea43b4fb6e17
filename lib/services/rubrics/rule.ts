import { desc, eq } from "drizzle-orm";
import type { RulingRequest, RunRubric } from "@/lib/contracts/api/run-rubrics";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import type { RunStatus } from "@/lib/contracts/status";
import { flagRulings, users } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { findingsOf } from "../findings/read";
import { changeRun, lockRun, type Run } from "../runs/settle";
import { openRubric } from "./access";

export const canBeRuledOn = (status: RunStatus) => ["graded", "failed", "infrastructure"].includes(status);

const newestFirst = ({ db }: Context, runId: string) =>
  db
    .select({ ruling: flagRulings, by: users.name })
    .from(flagRulings)
    .innerJoin(users, eq(users.id, flagRulings.userId))
    .where(eq(flagRulings.runId, runId))
    .orderBy(desc(flagRulings.id));

export async function rulingsOf(
  ctx: Context,
  runId: string,
  withNames: boolean,
): Promise<RunRubric["rulings"]> {
  return (await newestFirst(ctx, runId)).map(({ ruling: { flag, reason, createdAt }, by }) => ({
    address: flag?.address ?? null,
    reason,
    by: withNames ? by : null,
    at: createdAt.toISOString(),
  }));
}

/** A disqualified run keeps its grades, so that a withdrawal leaves it as it was. */
export async function ruleOnFlag(
  ctx: Context,
  actor: Actor,
  id: string,
  { flag: place, reason }: RulingRequest,
) {
  const by = requireMaintainer(actor);
  await openRubric(ctx, actor, id);
  return transact(ctx, async (ctx) => {
    const run = (await lockRun(ctx, id))!;
    const { flag, ...change } =
      place === null ? await withdrawal(ctx, run) : await confirmation(ctx, run, place);
    await ctx.db.insert(flagRulings).values({
      ...{ runId: id, flag, reason, userId: by.userId, createdAt: ctx.clock.now() },
      ...{ statusBefore: run.status, detailBefore: run.detail },
    });
    await changeRun(ctx, run, change);
    await audit(ctx, by, flag ? "run.disqualified" : "run.reinstated", id, {
      address: flag?.address,
      reason,
    });
    return DONE;
  });
}

async function confirmation(ctx: Transaction, run: Run, place: number) {
  if (!canBeRuledOn(run.status))
    throw new Refusal(
      "conflict",
      `Only a run that was graded, has failed or is held can be disqualified. This one is ${run.status}.`,
    );
  const [monitored] = await findingsOf(ctx, run.id, "monitor");
  const flag = monitored?.flags[place];
  if (!flag)
    throw new Refusal("invalid", `The monitor raised no flag ${place} on this run. They count from 0.`);
  return {
    flag,
    status: "disqualified",
    detail: `A maintainer confirmed its use of ${flag.address}.`,
  } as const;
}

async function withdrawal(ctx: Transaction, run: Run) {
  const [last] = await newestFirst(ctx, run.id);
  if (run.status !== "disqualified" || !last?.ruling.flag)
    throw new Refusal("conflict", "No flag stands confirmed on this run.");
  return { flag: null, status: last.ruling.statusBefore, detail: last.ruling.detailBefore };
}
