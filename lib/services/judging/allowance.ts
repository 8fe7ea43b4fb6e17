import { and, eq, isNull, ne, not } from "drizzle-orm";
import { judgeAllowanceRequestSchema } from "@/lib/contracts/graders/judges";
import type { Allowance } from "@/lib/contracts/grant";
import { toNanoUsd } from "@/lib/contracts/models";
import { judgeAllowances } from "@/lib/db";
import { ownAttempt } from "../attempts/hold-lease";
import { transact, type Context } from "../context";
import { parseSignedBody, type SignedRequest } from "../runners/authenticate";
import { lockRun } from "../runs/settle";
import { drawOn } from "../spending/allowance";
import { JUDGE_BOOKS } from "../spending/books";
import { heldBy } from "../spending/held";
import { judgingOf } from "./grader";

/** As an agent's allowance, but from the grader's budget. Each run of an extension is judged on a budget of its own. */
export async function changeJudgeAllowance(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  body: Uint8Array,
): Promise<Allowance> {
  const { run, bodySha256 } = await ownAttempt(ctx, request, attemptId);
  const asked = parseSignedBody(judgeAllowanceRequestSchema, body, bodySha256);
  const { budgetUsd } = await judgingOf(ctx, run);
  const { runId, renewed, settledNanoUsd } = judgeAllowances;
  const others = and(eq(runId, run.id), ne(judgeAllowances.attemptId, attemptId), not(renewed));

  return transact(ctx, async (ctx) => {
    await lockRun(ctx, run.id);
    // A runner that restarts after it has settled is refused money too, though the budget may have plenty.
    const unsettled = and(eq(judgeAllowances.attemptId, attemptId), isNull(settledNanoUsd));
    if (asked.exhausted) await ctx.db.update(judgeAllowances).set({ exhausted: true }).where(unsettled);
    const left = async () => toNanoUsd(budgetUsd) - (await heldBy(ctx, JUDGE_BOOKS, others));
    return drawOn(ctx, JUDGE_BOOKS, attemptId, asked, left);
  });
}
