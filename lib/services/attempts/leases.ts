import { and, isNull, lt } from "drizzle-orm";
import { attempts } from "@/lib/db";
import { transact, type Context } from "../context";
import { notifyLab } from "../notices/notify";
import { endAttempt, lockAttempt, requeue, retryOrHold } from "./lifecycle";

export async function expireLeases(ctx: Context, now = ctx.clock.now()): Promise<void> {
  const lapsed = await ctx.db
    .select({ id: attempts.id })
    .from(attempts)
    .where(and(isNull(attempts.endedAt), lt(attempts.leaseExpiresAt, now)));
  for (const { id } of lapsed) {
    await transact(ctx, async (ctx) => {
      const { attempt, run } = (await lockAttempt(ctx, id))!;
      if (attempt.endedAt || attempt.leaseExpiresAt >= now) return;
      // An offer that no runner took has used nothing, so it does not bring the run closer to being held.
      const taken = attempt.state !== "offered";
      const detail = taken ? "The runner stopped reporting." : "The runner did not take the run.";
      await endAttempt(ctx, attempt, { state: "lost", detail });
      // Nor has one whose job had yet to start.
      if (!taken || attempt.waiting !== null) await requeue(ctx, run, run.faults, detail);
      else if ((await retryOrHold(ctx, run, detail)) === "retried")
        await notifyLab(ctx, { runId: run.id, kind: "lost" });
      ctx.log.warn({ attempt: id, run: run.id }, detail);
    });
  }
}
