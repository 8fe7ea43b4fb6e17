import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import type { RunView } from "@/lib/contracts/api/runs";
import { attempts, deliveries, messages, receipts, runners } from "@/lib/db";
import { among } from "@/lib/db/among";
import type { Context } from "../context";

/** Why those of the runs that are in a cluster's queue wait there. */
export async function whyJobsWait({ db }: Context, runIds: string[]): Promise<string[]> {
  if (runIds.length === 0) return [];
  const found = await db
    .selectDistinct({ waiting: attempts.waiting })
    .from(attempts)
    .where(and(among(attempts.runId, runIds), isNull(attempts.endedAt)))
    .orderBy(attempts.waiting);
  return found.flatMap(({ waiting }) => waiting ?? []);
}

export async function describeAttempts(
  { db }: Context,
  runId: string,
  canManage: boolean,
): Promise<RunView["attempts"]> {
  const rows = await db
    .select({ attempt: attempts, runner: runners.name })
    .from(attempts)
    .innerJoin(runners, eq(runners.id, attempts.runnerId))
    .where(eq(attempts.runId, runId))
    .orderBy(attempts.number);
  const shown = canManage ? rows.map(({ attempt }) => attempt.id) : [];
  const sent = await db
    .select({ attemptId: messages.attemptId, type: messages.type, delivery: deliveries })
    .from(deliveries)
    .innerJoin(messages, eq(messages.id, deliveries.messageId))
    .where(inArray(messages.attemptId, shown))
    .orderBy(deliveries.id);
  const refused = await db
    .select()
    .from(receipts)
    .where(and(inArray(receipts.attemptId, shown), isNotNull(receipts.refusal)))
    .orderBy(receipts.createdAt);

  return rows.map(({ attempt, runner }) => {
    const { id, number, state, sandbox, gradeOnly, restarts, agentEnd, usage, timings } = attempt;
    return {
      ...{ id, number, state, runner, sandbox, gradeOnly, restarts, agentEnd, usage, timings },
      waiting: attempt.endedAt ? null : attempt.waiting,
      detail: canManage ? attempt.detail : null,
      startedAt: attempt.startedAt?.toISOString() ?? null,
      endedAt: attempt.endedAt?.toISOString() ?? null,
      deliveries: sent
        .filter(({ attemptId }) => attemptId === id)
        .map(({ type, delivery: { createdAt, status, error } }) => ({
          type,
          at: createdAt.toISOString(),
          status,
          error,
        })),
      refusals: refused
        .filter(({ attemptId }) => attemptId === id)
        .map(({ type, createdAt, refusal }) => ({ type, at: createdAt.toISOString(), reason: refusal! })),
    };
  });
}
