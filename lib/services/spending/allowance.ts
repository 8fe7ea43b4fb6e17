import { and, eq, inArray, ne } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { allowanceRequestSchema, type Allowance, type AllowanceRequest } from "@/lib/contracts/grant";
import { toNanoUsd } from "@/lib/contracts/models";
import { allowances, entries, only, tracks } from "@/lib/db";
import { ownAttempt } from "../attempts/hold-lease";
import { lockAttempt } from "../attempts/lifecycle";
import { transact, type Context, type Transaction } from "../context";
import { parseSignedBody, type SignedRequest } from "../runners/authenticate";
import { AGENT_BOOKS, type Books } from "./books";
import { earlierRuns, heldBy } from "./held";

/** Sets money aside for a live attempt, or takes back what an attempt did not spend, even one that was lost. */
export async function changeAllowance(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  body: Uint8Array,
): Promise<Allowance> {
  const { submission, bodySha256 } = await ownAttempt(ctx, request, attemptId);
  const asked = parseSignedBody(allowanceRequestSchema, body, bodySha256);

  return transact(ctx, (ctx) =>
    drawOn(ctx, AGENT_BOOKS, attemptId, asked, async (runId) => {
      const chain = [runId, ...(await earlierRuns(ctx, runId))];
      const others = and(inArray(allowances.runId, chain), ne(allowances.attemptId, attemptId));
      return (await capOf(ctx, submission.entryId)) - (await heldBy(ctx, AGENT_BOOKS, others));
    }),
  );
}

/** `leftFor` gives the cap, less what other attempts hold. It is called under the run's lock. */
export async function drawOn(
  ctx: Transaction,
  { allowances }: Books,
  attemptId: string,
  { wantNanoUsd, spentNanoUsd }: AllowanceRequest,
  leftFor: (runId: string) => Promise<number>,
): Promise<Allowance> {
  const { attempt, run } = (await lockAttempt(ctx, attemptId))!;
  if (attempt.endedAt && spentNanoUsd === undefined)
    throw new Refusal("conflict", "The attempt has ended, and with it the right to spend.");

  const own = eq(allowances.attemptId, attemptId);
  await ctx.db.insert(allowances).values({ attemptId, runId: run.id }).onConflictDoNothing();
  const before = only(await ctx.db.select().from(allowances).where(own));

  // A settlement is final: a request that it overtook must not set money aside again.
  if (spentNanoUsd !== undefined || before.settledNanoUsd !== null) {
    const settledNanoUsd = Math.max(spentNanoUsd ?? 0, before.settledNanoUsd ?? 0);
    await ctx.db.update(allowances).set({ settledNanoUsd }).where(own);
    return { grantedNanoUsd: settledNanoUsd, ceilingNanoUsd: settledNanoUsd };
  }

  // What was granted may already be spent, so it stands even if the cap has been lowered since.
  const ceilingNanoUsd = Math.max(await leftFor(run.id), before.grantedNanoUsd);
  const grantedNanoUsd = Math.max(Math.min(wantNanoUsd, ceilingNanoUsd), before.grantedNanoUsd);
  await ctx.db.update(allowances).set({ grantedNanoUsd }).where(own);
  return { grantedNanoUsd, ceilingNanoUsd };
}

async function capOf({ db }: Context, entryId: string): Promise<number> {
  const { limits } = only(
    await db
      .select({ limits: tracks.limits })
      .from(entries)
      .innerJoin(tracks, eq(tracks.id, entries.trackId))
      .where(eq(entries.id, entryId)),
  );
  return toNanoUsd(limits?.budgetUsd ?? 0);
}
