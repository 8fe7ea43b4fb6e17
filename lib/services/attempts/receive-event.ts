import { and, eq } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { runnerEventSchema, type EventReceipt, type RunnerEvent } from "@/lib/contracts/protocol";
import { only, receipts, taskVersions } from "@/lib/db";
import { transact, type Context, type Transaction } from "../context";
import { authenticateMessage, parseSigned, type ReadHeader, requireReach } from "../runners/authenticate";
import { JUDGE_BOOKS } from "../spending/books";
import { recordCalls } from "../spending/record-calls";
import { applyEvent } from "./apply-event";
import { dispatch } from "./dispatch";
import { liveAttemptOf, lockAttempt } from "./lifecycle";

type Verdict = EventReceipt | { refusal: string };

export async function receiveEvent(
  ctx: Context,
  header: ReadHeader,
  body: Uint8Array,
): Promise<EventReceipt> {
  const { type, verdict } = await ctx.flow.events(() => storeEvent(ctx, header, body));
  if ("refusal" in verdict) throw new Refusal("conflict", verdict.refusal);
  if (type === "run.finished") await dispatch(ctx);
  return verdict;
}

async function storeEvent(ctx: Context, header: ReadHeader, body: Uint8Array) {
  const { runner, keyOf, id: messageId, text } = await authenticateMessage(ctx, header, body);
  const event = parseSigned(runnerEventSchema, text);
  const { type, data } = event;
  requireReach(keyOf, data.attempt);

  // A refusal is returned and not thrown, so that its record commits.
  const verdict = await transact(ctx, async (ctx): Promise<Verdict> => {
    const receipt = and(eq(receipts.runnerId, runner.id), eq(receipts.messageId, messageId));
    const fresh = await ctx.db
      .insert(receipts)
      .values({ runnerId: runner.id, messageId, type, attemptId: data.attempt, createdAt: ctx.clock.now() })
      .onConflictDoNothing()
      .returning();
    if (fresh.length === 0) {
      const { refusal } = only(await ctx.db.select().from(receipts).where(receipt));
      return refusal === null ? { outcome: "duplicate" } : { refusal };
    }
    const verdict = await judge(ctx, runner.id, event);
    if ("refusal" in verdict) {
      await ctx.db.update(receipts).set(verdict).where(receipt);
      ctx.log.warn({ runner: runner.name, type, attempt: data.attempt, ...verdict }, "An event was refused");
    }
    return verdict;
  });
  return { type, verdict };
}

async function judge(ctx: Transaction, runnerId: string, event: RunnerEvent): Promise<Verdict> {
  const held = await lockAttempt(ctx, event.data.attempt);
  if (held?.attempt.runnerId !== runnerId) return { refusal: "This runner was not given that attempt." };
  const { attempt, run } = held;
  const version = only(
    await ctx.db
      .select({ hash: taskVersions.hash, spec: taskVersions.spec })
      .from(taskVersions)
      .where(eq(taskVersions.id, run.taskVersionId)),
  );
  if (event.data.run !== run.id) return { refusal: "The attempt belongs to another run." };
  if (event.data.taskVersion !== version.hash)
    return { refusal: "The run is on another version of the task." };

  if (attempt.endedAt === null)
    return { outcome: await applyEvent(ctx, { attempt, run, spec: version.spec }, event) };
  // What the provider has charged is on the bill, whatever became of the attempt.
  if (event.type === "run.usage" && event.data.calls?.length)
    await recordCalls(ctx, attempt, event.data.calls);
  if (event.type === "run.charged") await recordCalls(ctx, attempt, event.data.calls, JUDGE_BOOKS);
  // The attempt that gave the run its result may echo. One that was given up on is stale.
  if (attempt.state === "graded" || attempt.state === "failed") return { outcome: "ignored" };
  const replaced = (await liveAttemptOf(ctx, run.id)) ? ", and another has taken its place" : "";
  return { refusal: `Attempt ${attempt.number} has ended (${attempt.state})${replaced}.` };
}
