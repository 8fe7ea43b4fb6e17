import { sql } from "drizzle-orm";
import type { ModelCall } from "@/lib/contracts/models";
import type { Transaction } from "../context";
import { AGENT_BOOKS } from "./books";

/** Stores each call once, however often it is reported. The caller holds the run's lock. */
export async function recordCalls(
  { db, clock }: Transaction,
  { id: attemptId, runId }: { id: string; runId: string },
  calls: readonly ModelCall[],
  { calls: modelCalls, allowances } = AGENT_BOOKS,
): Promise<void> {
  if (calls.length === 0) return;
  const createdAt = clock.now();
  const added = await db
    .insert(modelCalls)
    .values(calls.map(({ tokens, ...call }) => ({ ...call, ...tokens, runId, attemptId, createdAt })))
    .onConflictDoNothing()
    .returning({ cost: modelCalls.costNanoUsd });
  if (added.length === 0) return;
  await db
    .insert(allowances)
    .values({ attemptId, runId, meteredNanoUsd: added.reduce((sum, { cost }) => sum + cost, 0) })
    .onConflictDoUpdate({
      target: allowances.attemptId,
      set: { meteredNanoUsd: sql`${allowances.meteredNanoUsd} + excluded.metered_nano_usd` },
    });
}
