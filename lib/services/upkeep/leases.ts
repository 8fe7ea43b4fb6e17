import { expireLeases } from "../attempts/leases";
import type { Context } from "../context";
import { redeliverAll } from "../messages/redeliver";

/**
 * A portal ends leases only once it has been there, with a working database, for a full period: until then the silence
 * may be its own. This is not stored, so one that keeps restarting does not stop the others from ending them.
 */
export function leaseKeeper(ctx: Context): () => Promise<void> {
  let lastRound = -Infinity;
  let outagesSeen = 0;
  let thereSince = 0;
  return async () => {
    // Read once, as the database may keep any of the steps waiting.
    const now = ctx.clock.now();
    const leaseMs = ctx.policy.leaseSec * 1000;
    const outages = ctx.flow.outages.ofDatabase;
    // A long gap means that it was stopped, asleep or cut off.
    if (now.getTime() - lastRound > leaseMs / 2 || outages !== outagesSeen) {
      await redeliverAll(ctx);
      thereSince = now.getTime();
      outagesSeen = outages;
    }
    if (now.getTime() - thereSince > leaseMs) await expireLeases(ctx, now);
    lastRound = now.getTime();
  };
}
