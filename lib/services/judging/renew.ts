import { and, eq, not } from "drizzle-orm";
import { judgeAllowances } from "@/lib/db";
import type { Context, Transaction } from "../context";

const { attemptId, runId, exhausted, renewed } = judgeAllowances;

export const spentItsJudging = async ({ db }: Context, attempt: string) =>
  (await db.$count(judgeAllowances, and(eq(attemptId, attempt), exhausted))) > 0;

/** Grants a run its judging budget anew, if that ran out. The caller holds the run's lock. */
export async function renewJudging({ db }: Transaction, run: string): Promise<boolean> {
  const current = and(eq(runId, run), not(renewed));
  if ((await db.$count(judgeAllowances, and(current, exhausted))) === 0) return false;
  await db.update(judgeAllowances).set({ renewed: true }).where(current);
  return true;
}
