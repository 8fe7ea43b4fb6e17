import { lte, sql } from "drizzle-orm";
import { Refusal } from "@/lib/contracts/errors";
import { only, rateLimits } from "@/lib/db";
import type { Actor } from "./actor";
import { DAY_SEC, HOUR_SEC, secondsFromNow, type Context } from "./context";

export const RATES = {
  signInMailsToAddress: {
    count: 5,
    perSec: HOUR_SEC / 4,
    what: "sign-in links to one address in 15 minutes",
  },
  signInMails: { count: 500, perSec: HOUR_SEC, what: "sign-in links an hour to new addresses" },
  signInMailsFromClient: { count: 100, perSec: HOUR_SEC, what: "sign-in links an hour from one address" },
  changes: { count: 3000, perSec: HOUR_SEC, what: "changes an hour by one person" },
  visitorPosts: {
    count: 300,
    perSec: HOUR_SEC,
    what: "requests an hour from an address that is not signed in",
  },
  uploads: { count: 200, perSec: HOUR_SEC, what: "uploads an hour for one person" },
  submissions: { count: 30, perSec: HOUR_SEC, what: "submissions an hour for one lab" },
  importChecks: { count: 300, perSec: HOUR_SEC, what: "previews of imports an hour for one person" },
  imports: { count: 100, perSec: HOUR_SEC, what: "imports an hour for one person" },
  snapshots: { count: 30, perSec: HOUR_SEC, what: "snapshots an hour for one person" },
  backups: { count: 12, perSec: HOUR_SEC, what: "backups an hour" },
  labs: { count: 10, perSec: DAY_SEC, what: "new labs a day for one person" },
  invitations: { count: 50, perSec: DAY_SEC, what: "invitations a day from one person" },
  tokens: { count: 50, perSec: DAY_SEC, what: "new tokens a day for one person" },
  secrets: { count: 200, perSec: HOUR_SEC, what: "secrets stored in an hour by one person" },
} as const;

/** Counts one use in a fixed window, and refuses past the limit. */
export async function spend(ctx: Context, rate: keyof typeof RATES, subject = ""): Promise<void> {
  const { count, perSec, what } = RATES[rate];
  const now = ctx.clock.now();
  const lapsed = lte(rateLimits.resetsAt, now);
  const window = only(
    await ctx.db
      .insert(rateLimits)
      .values({ key: `${rate}:${subject}`, count: 1, resetsAt: secondsFromNow(ctx, perSec) })
      .onConflictDoUpdate({
        target: rateLimits.key,
        set: {
          count: sql`case when ${lapsed} then 1 else ${rateLimits.count} + 1 end`,
          resetsAt: sql`case when ${lapsed} then excluded.resets_at else ${rateLimits.resetsAt} end`,
        },
      })
      .returning(),
  );
  if (window.count <= count) return;
  const retryAfterSec = Math.ceil((window.resetsAt.getTime() - now.getTime()) / 1000);
  throw new Refusal(
    "rate-limited",
    `The limit is ${count} ${what}. Try again in ${Math.ceil(retryAfterSec / 60)} min.`,
    {
      retryAfterSec,
    },
  );
}

/** The limit on every request that is not a read, beside any of its own. `client` is empty for this machine. */
export async function spendOnChange(ctx: Context, actor: Actor, client: string | null): Promise<void> {
  if (actor.kind === "user") {
    if (!actor.maintainer) await spend(ctx, "changes", actor.userId);
  } else if (client) await spend(ctx, "visitorPosts", client);
}
