import { and, desc, eq, gt, inArray, sql } from "drizzle-orm";
import { formatBytes } from "@/lib/contracts/amounts";
import {
  MAX_KNOWN_REPLIES,
  TRAJECTORY_LIMITS,
  type TrajectoryBatch,
  trajectoryBatchSchema,
} from "@/lib/contracts/atif";
import { Refusal } from "@/lib/contracts/errors";
import { only, trajectories, trajectorySteps, trajectoryTexts } from "@/lib/db";
import { insertMany } from "@/lib/db/insert-many";
import { attemptEnded, holdLease, ownAttempt } from "../attempts/hold-lease";
import type { Attempt } from "../attempts/lifecycle";
import { type Context, transact, type Transaction } from "../context";
import { parseSignedBody, type SignedRequest } from "../runners/authenticate";
import { emptySummary, stepRows } from "./rows";

/** A runner finishes the text that takes it past the limit, and JSON may spell a character in six bytes. */
const MAX_JOURNAL_BYTES = TRAJECTORY_LIMITS.bytes + 8 * TRAJECTORY_LIMITS.stepChars;

/** An attempt that was lost or cancelled may still deliver: its calls were made, and paid for. */
export async function receiveSteps(
  ctx: Context,
  request: SignedRequest,
  attemptId: string,
  body: Uint8Array,
) {
  const { attempt, bodySha256 } = await ownAttempt(ctx, request, attemptId);
  if (attempt.endedAt && attempt.state !== "lost" && attempt.state !== "cancelled") throw attemptEnded();
  const batch = parseSignedBody(trajectoryBatchSchema, body, bodySha256);
  if (batch.end > MAX_JOURNAL_BYTES)
    throw new Refusal(
      "too-large",
      `An attempt's trajectory may be at most ${formatBytes(TRAJECTORY_LIMITS.bytes)}.`,
    );
  return transact(ctx, async (ctx) => ({ next: await store(ctx, attempt, batch) }));
}

async function store(ctx: Transaction, attempt: Attempt, batch: TrajectoryBatch): Promise<number> {
  const empty = emptySummary(batch.kind, attempt.number);
  const { runId } = attempt;
  await ctx.db
    .insert(trajectories)
    .values({ runId, account: empty.account, summary: empty, received: {} })
    .onConflictDoNothing();
  const { id, summary, received } = only(
    await ctx.db
      .select()
      .from(trajectories)
      .where(and(eq(trajectories.runId, runId), eq(trajectories.account, empty.account)))
      .for("update"),
  );
  const expected = received[attempt.number] ?? 0;
  if (batch.start !== expected) return expected;

  const known = await stepsNamedBy(ctx, batch, id, attempt.number);
  const rows = stepRows(batch.records, { trajectoryId: id, attempt: attempt.number, summary, known });
  await insertMany(ctx.db, trajectorySteps, rows.steps);
  await insertMany(ctx.db, trajectoryTexts, rows.texts);
  await ctx.db
    .update(trajectories)
    .set({ summary: rows.summary, received: { ...received, [attempt.number]: batch.end } })
    .where(eq(trajectories.id, id));
  return batch.end;
}

/** The stored steps that a batch refers to. */
async function stepsNamedBy(ctx: Transaction, { records }: TrajectoryBatch, id: number, attempt: number) {
  const added = new Set(records.flatMap((record) => (record.type === "step" ? record.step : [])));
  const named = records.flatMap((record) => {
    if (record.type === "step") return [record.conversation, record.link?.step ?? record.step];
    return record.type === "text" ? record.step : [];
  });
  const wanted = [...new Set(named)].filter((step) => !added.has(step));
  if (wanted.length === 0) return [];
  const { sequence, number, conversation, trajectoryId } = trajectorySteps;
  return ctx.db
    .select({ sequence, number, conversation })
    .from(trajectorySteps)
    .where(and(eq(trajectoryId, id), eq(trajectorySteps.attempt, attempt), inArray(sequence, wanted)));
}

/** With these, an attempt that goes on from another need not record that one's conversation again. */
export async function knownReplies(ctx: Context, request: SignedRequest, attemptId: string) {
  const { run } = await holdLease(ctx, request, attemptId);
  const [trajectory] = await ctx.db
    .select()
    .from(trajectories)
    .where(and(eq(trajectories.runId, run.id), eq(trajectories.account, "gateway")));
  if (!trajectory) return { digests: [] };
  const { trajectoryId, number, facts } = trajectorySteps;
  const rows = await ctx.db
    .select({ digest: sql<string | null>`${facts} ->> 'digest'` })
    .from(trajectorySteps)
    .where(and(eq(trajectoryId, trajectory.id), gt(number, trajectory.summary.steps - MAX_KNOWN_REPLIES)))
    .orderBy(desc(number))
    .limit(MAX_KNOWN_REPLIES);
  return { digests: rows.flatMap(({ digest }) => digest ?? []) };
}
