import { and, count, eq, inArray, isNotNull, sql } from "drizzle-orm";
import type { Bill, Spending, Totals } from "@/lib/contracts/spending";
import { allowances, attempts, only } from "@/lib/db";
import type { Context } from "../context";
import { AGENT_BOOKS, type Books } from "./books";
import { earlierRuns, heldBy, heldByAttempt, sumOf } from "./held";

export async function spendingOf(ctx: Context, runId: string): Promise<Spending> {
  const earlier = await earlierRuns(ctx, runId);
  const earlierNanoUsd =
    earlier.length > 0 ? await heldBy(ctx, AGENT_BOOKS, inArray(allowances.runId, earlier)) : 0;
  return { ...(await billOf(ctx, AGENT_BOOKS, runId)), earlierNanoUsd };
}

export async function billOf(ctx: Context, books: Books, runId: string): Promise<Bill> {
  const { calls: modelCalls, allowances } = books;
  const models = await ctx.db
    .select({
      model: modelCalls.model,
      calls: count(),
      estimatedCalls: sumOf(sql`${modelCalls.estimated}::int`),
      tokens: {
        input: sumOf(modelCalls.input),
        cacheRead: sumOf(modelCalls.cacheRead),
        cacheWrite: sumOf(modelCalls.cacheWrite),
        cacheWriteHour: sumOf(modelCalls.cacheWriteHour),
        output: sumOf(modelCalls.output),
        reasoning: sumOf(modelCalls.reasoning),
      },
      costNanoUsd: sumOf(modelCalls.costNanoUsd),
    })
    .from(modelCalls)
    .where(eq(modelCalls.runId, runId))
    .groupBy(modelCalls.model)
    .orderBy(modelCalls.model);
  const { unreportedNanoUsd } = only(
    await ctx.db
      .select({ unreportedNanoUsd: sumOf(sql`${heldByAttempt(books)} - ${allowances.meteredNanoUsd}`) })
      .from(allowances)
      .innerJoin(attempts, eq(attempts.id, allowances.attemptId))
      .where(and(eq(allowances.runId, runId), isNotNull(attempts.endedAt))),
  );
  return { ...addUp(models), models, unreportedNanoUsd };
}

function addUp(parts: Totals[]): Totals {
  const sum = (pick: (part: Totals) => number) => parts.reduce((total, part) => total + pick(part), 0);
  const tokens = (kind: keyof Totals["tokens"]) => sum((part) => part.tokens[kind]);
  return {
    calls: sum((part) => part.calls),
    estimatedCalls: sum((part) => part.estimatedCalls),
    tokens: {
      input: tokens("input"),
      cacheRead: tokens("cacheRead"),
      cacheWrite: tokens("cacheWrite"),
      cacheWriteHour: tokens("cacheWriteHour"),
      output: tokens("output"),
      reasoning: tokens("reasoning"),
    },
    costNanoUsd: sum((part) => part.costNanoUsd),
  };
}
