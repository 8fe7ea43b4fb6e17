import { and, inArray, isNull, lt } from "drizzle-orm";
import { notices, rateLimits, receipts, sessions, signInLinks } from "@/lib/db";
import { DAY_SEC, HOUR_SEC, secondsFromNow, type Context } from "../context";

// An hour on, a copy of one of these is too old to pass as signed, and a runner that signs one again changes
// nothing: a request or heartbeat is never resent, and log events and model calls have sequence numbers.
const SHORT_LIVED = ["request", "run.heartbeat", "run.log", "run.usage"];

/** Deletes what has expired. No result is ever deleted. */
export async function prune(ctx: Context): Promise<void> {
  const { db } = ctx;
  const now = ctx.clock.now();
  await db.delete(sessions).where(lt(sessions.expiresAt, now));
  await db.delete(signInLinks).where(lt(signInLinks.expiresAt, now));
  await db.delete(rateLimits).where(lt(rateLimits.resetsAt, now));
  await db
    .delete(notices)
    .where(and(isNull(notices.dueAt), lt(notices.createdAt, secondsFromNow(ctx, -30 * DAY_SEC))));
  await db
    .delete(receipts)
    .where(
      and(
        inArray(receipts.type, SHORT_LIVED),
        isNull(receipts.refusal),
        lt(receipts.createdAt, secondsFromNow(ctx, -HOUR_SEC)),
      ),
    );
}
