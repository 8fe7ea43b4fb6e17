import { eq } from "drizzle-orm";
import { idSchema } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { attempts, entries, runs, submissions, taskVersions } from "@/lib/db";
import type { Context } from "../context";
import { attemptKey, authenticateRequest, type SignedRequest } from "../runners/authenticate";

export const attemptEnded = () =>
  new Refusal("conflict", "The attempt has ended, and with it the right to its files.");

/** An attempt that was given to the runner which signed the request, whether or not it has ended. */
export async function ownAttempt(ctx: Context, request: SignedRequest, attemptId: string) {
  const { runner, bodySha256 } = await authenticateRequest(ctx, request, attemptId);
  const [held] = idSchema.safeParse(attemptId).success
    ? await ctx.db
        .select({
          attempt: attempts,
          run: runs,
          submission: submissions,
          agent: entries.agentHash,
          task: taskVersions.hash,
        })
        .from(attempts)
        .innerJoin(runs, eq(runs.id, attempts.runId))
        .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
        .innerJoin(submissions, eq(submissions.id, runs.submissionId))
        .innerJoin(entries, eq(entries.id, submissions.entryId))
        .where(eq(attempts.id, attemptId))
    : [];
  if (held?.attempt.runnerId !== runner.id)
    throw new Refusal("not-found", "This runner was not given that attempt.");
  return { ...held, runner, bodySha256 };
}

/**
 * Rights to an attempt's files last as long as its lease, however long that is. Nothing is locked, and the
 * caller must check that the request's body has the digest returned.
 */
export async function holdLease(ctx: Context, request: SignedRequest, attemptId: string) {
  const held = await ownAttempt(ctx, request, attemptId);
  if (held.attempt.endedAt) throw attemptEnded();
  return held;
}

/** It renews no lease, so a runner also asks this to learn whether an attempt that it has given to a job is still on. */
export async function handOverKey(ctx: Context, request: SignedRequest, attemptId: string) {
  const { runner, attempt } = await holdLease(ctx, request, attemptId);
  return { key: attemptKey(ctx, runner, attempt.id) };
}
