import { and, eq, isNull } from "drizzle-orm";
import { DONE } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { attempts, messages } from "@/lib/db";
import { notFound, requireMaintainer, type Actor } from "../actor";
import { audit } from "../audit";
import { transact, type Context, type Transaction } from "../context";
import { scheduleDelivery } from "./enqueue";
import { isWorthDelivering, selectMessages } from "./record";

export async function redeliverMessage(ctx: Context, actor: Actor, id: string) {
  const by = requireMaintainer(actor);
  await transact(ctx, async (ctx) => {
    const [found] = await selectMessages(ctx).where(eq(messages.id, id));
    if (!found) throw notFound("message");
    if (!found.worthDelivering) {
      const reason = found.runner.revokedAt
        ? "Its runner has been revoked."
        : found.message.type === "run.requested"
          ? "Its attempt has ended, and must not be started again."
          : "The cancel is over an hour old. The runner learns of it when its next event is refused.";
      throw new Refusal("conflict", reason);
    }
    await ctx.db.update(messages).set({ deliveredAt: null }).where(eq(messages.id, id));
    await scheduleDelivery(ctx, id);
    await audit(ctx, by, "message.redelivered", id);
  });
  return DONE;
}

/** For a runner that polled and now listens: nothing else would send what it had yet to fetch. */
export async function pushUndelivered(ctx: Transaction, runnerId: string): Promise<void> {
  const waiting = await selectMessages(ctx).where(
    and(eq(messages.runnerId, runnerId), isNull(messages.deliveredAt), isWorthDelivering(ctx)),
  );
  for (const { message } of waiting) await scheduleDelivery(ctx, message.id);
}

/** For when a portal has been away, or has died: deliveries that were cut short are made again. */
export function redeliverAll(ctx: Context): Promise<void> {
  return transact(ctx, async (ctx) => {
    const undelivered = await ctx.db
      .select({ id: messages.id })
      .from(messages)
      .innerJoin(attempts, eq(attempts.id, messages.attemptId))
      .where(and(isNull(attempts.endedAt), isNull(messages.deliveredAt)));
    for (const { id } of undelivered) await scheduleDelivery(ctx, id);
  });
}
