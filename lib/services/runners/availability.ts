import { and, desc, gt, isNotNull, isNull, or } from "drizzle-orm";
import { HELLO_INTERVAL_SEC } from "@/lib/contracts/protocol";
import { runners } from "@/lib/db";
import { secondsFromNow, type Context } from "../context";
import type { Runner } from "./secrets";

export const isOnline = (ctx: Context) =>
  and(
    isNull(runners.revokedAt),
    or(gt(runners.slots, 0), runners.draining),
    gt(runners.lastSeenAt, secondsFromNow(ctx, -3 * HELLO_INTERVAL_SEC)),
  )!;

/** Whether it fetches its messages, having said hello with no address. */
export const polls = ({ url, lastSeenAt }: Runner) => url === null && lastSeenAt !== null;

export const onlineRunners = (ctx: Context) =>
  ctx.db.select().from(runners).where(isOnline(ctx)).orderBy(runners.createdAt, runners.id);

/**
 * What to install, if every runner that has ever reported lacks a sandbox; otherwise null. One that has a
 * sandbox counts while it is offline too: runs should wait for it, and not be refused.
 */
export async function missingSandbox({ db }: Context): Promise<string | null> {
  const known = await db
    .select()
    .from(runners)
    .where(and(isNull(runners.revokedAt), isNotNull(runners.sandbox)))
    .orderBy(desc(runners.lastSeenAt));
  if (known.length === 0 || known.some((runner) => runner.sandbox !== "none")) return null;
  return known[0]?.advice ?? "Install bubblewrap, Podman or Docker where the runner is, and start it again.";
}
