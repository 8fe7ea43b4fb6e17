import { and, eq, gt, isNull, or } from "drizzle-orm";
import { attempts, deliveries, messages, runners } from "@/lib/db";
import { HOUR_SEC, secondsFromNow, type Context, type Transaction } from "../context";

export type Message = typeof messages.$inferSelect;
export type DeliveryOutcome = Pick<typeof deliveries.$inferSelect, "status" | "error">;

/** A runner that misses a cancel learns of it from the refusal of its next event. */
const CANCEL_GOOD_FOR_SEC = HOUR_SEC;

/** For a query that joins a message to its attempt and its runner. */
export const isWorthDelivering = (ctx: Context) =>
  and(
    isNull(runners.revokedAt),
    or(
      and(eq(messages.type, "run.requested"), isNull(attempts.endedAt)),
      and(
        eq(messages.type, "run.cancelled"),
        gt(messages.createdAt, secondsFromNow(ctx, -CANCEL_GOOD_FOR_SEC)),
      ),
    ),
  )!;

export function selectMessages(ctx: Context) {
  return ctx.db
    .select({
      message: messages,
      runner: runners,
      runId: attempts.runId,
      worthDelivering: isWorthDelivering(ctx).mapWith(Boolean),
    })
    .from(messages)
    .innerJoin(runners, eq(runners.id, messages.runnerId))
    .innerJoin(attempts, eq(attempts.id, messages.attemptId));
}

export function outcomeOf(status: number): DeliveryOutcome {
  const redirected = status >= 300 && status < 400 ? " Redirects are not followed." : "";
  return { status, error: status < 300 ? null : `The runner answered ${status}.${redirected}` };
}

export async function recordDelivery({ db, clock }: Transaction, message: Message, outcome: DeliveryOutcome) {
  await db.insert(deliveries).values({ messageId: message.id, ...outcome, createdAt: clock.now() });
  if (outcome.error !== null) return;
  await db.update(messages).set({ deliveredAt: clock.now() }).where(eq(messages.id, message.id));
  const stillOffered = and(eq(attempts.id, message.attemptId), eq(attempts.state, "offered"));
  if (message.type === "run.requested")
    await db.update(attempts).set({ state: "accepted" }).where(stillOffered);
}
