import type { Bill } from "@/lib/contracts/spending";
import type { Context } from "../context";
import { JUDGE_BOOKS } from "../spending/books";
import { billOf } from "../spending/totals";

/** What a run's judges cost, over all its attempts. Null if they cost nothing and were never asked. */
export async function judgingCostOf(ctx: Context, runId: string): Promise<Bill | null> {
  const bill = await billOf(ctx, JUDGE_BOOKS, runId);
  return bill.calls > 0 || bill.unreportedNanoUsd > 0 ? bill : null;
}
