import { and, eq, isNull } from "drizzle-orm";
import { MAX_ATTEMPTS } from "@/lib/contracts/protocol";
import { attempts, runs } from "@/lib/db";
import { secondsFromNow, type Transaction } from "../context";
import { notifyLab } from "../notices/notify";
import { changeRun, finishRun, lockRun, type Run } from "../runs/settle";

export type Attempt = typeof attempts.$inferSelect;
type AttemptChange = Partial<typeof attempts.$inferInsert>;

/** An attempt and its run, as they stand once the run's lock is held. */
export async function lockAttempt(
  ctx: Transaction,
  id: string,
): Promise<{ attempt: Attempt; run: Run } | undefined> {
  const read = async () => (await ctx.db.select().from(attempts).where(eq(attempts.id, id)))[0];
  const unlocked = await read();
  const run = unlocked && (await lockRun(ctx, unlocked.runId));
  const attempt = run && (await read());
  return attempt && run && { attempt, run };
}

export async function liveAttemptOf({ db }: Transaction, runId: string): Promise<Attempt | undefined> {
  return (
    await db
      .select()
      .from(attempts)
      .where(and(eq(attempts.runId, runId), isNull(attempts.endedAt)))
  )[0];
}

export async function changeAttempt(
  { db }: Transaction,
  { id }: Attempt,
  change: AttemptChange,
): Promise<void> {
  await db.update(attempts).set(change).where(eq(attempts.id, id));
}

export function endAttempt(
  ctx: Transaction,
  attempt: Attempt,
  change: AttemptChange & Pick<Attempt, "state">,
) {
  return changeAttempt(ctx, attempt, { ...change, endedAt: ctx.clock.now() });
}

/** Puts a run back in the queue, with the seed that it has. */
export async function requeue(ctx: Transaction, run: Run, faults: number, reason: string): Promise<void> {
  await ctx.db
    .update(runs)
    .set({
      status: "queued",
      faults,
      detail: reason,
      dueAt: secondsFromNow(ctx, faults * ctx.policy.retryDelaySec),
    })
    .where(eq(runs.id, run.id));
}

/** The run keeps its seed and its checkpoint, and no runner is offered it until its lab resumes it. */
export async function awaitLab(ctx: Transaction, run: Run, reason: string): Promise<void> {
  await changeRun(ctx, run, { status: "paused", detail: reason, dueAt: null });
  await notifyLab(ctx, { runId: run.id, kind: "paused" });
}

/** A fault of ours never costs the lab a run: it is tried again, or held for a maintainer. */
export async function retryOrHold(ctx: Transaction, run: Run, reason: string): Promise<"retried" | "held"> {
  const faults = run.faults + 1;
  if (faults < MAX_ATTEMPTS) {
    await requeue(ctx, run, faults, `Tried again after a fault of ours. ${reason}`);
    return "retried";
  }
  await changeRun(ctx, run, { faults });
  await hold(ctx, run, `Held for a maintainer after ${faults} faults of ours. ${reason}`);
  return "held";
}

export async function hold(ctx: Transaction, run: Run, reason: string): Promise<void> {
  await finishRun(ctx, run, "infrastructure", reason);
  await notifyLab(ctx, { runId: run.id, kind: "held" });
}
