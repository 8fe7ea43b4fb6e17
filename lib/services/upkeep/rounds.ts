import { dispatch } from "../attempts/dispatch";
import { expireLeases, grantGrace } from "../attempts/leases";
import { releaseDoubtedBlobs } from "../attempts/shared-blobs";
import { advanceChecks } from "../checks/advance";
import type { Context } from "../context";
import { catchUpCorrections } from "../corrections/catch-up";
import { inspectNewRuns } from "../inspections/request";
import { liftEmbargoes } from "../ledger/embargo";
import { pruneUploads } from "../pushes/uploads";
import { prune } from "./prune";

const INSPECT_EVERY_MS = 30 * 1000;
const PRUNE_EVERY_MS = 10 * 60 * 1000;

/** Returns one round of the portal's upkeep, to be called every second or so. */
export function upkeepRounds(ctx: Context): () => Promise<void> {
  let lastRound = -Infinity;
  let lastInspected = -Infinity;
  let lastPruned = -Infinity;
  return async () => {
    const now = ctx.clock.now().getTime();
    // A long gap means that we were away (stopped, asleep, or cut off from the database), not the runners.
    if (now - lastRound > (ctx.policy.leaseSec * 1000) / 2) await grantGrace(ctx);
    await expireLeases(ctx);
    lastRound = now;
    await liftEmbargoes(ctx);
    await advanceChecks(ctx);
    await catchUpCorrections(ctx);
    if (now - lastInspected > INSPECT_EVERY_MS) {
      lastInspected = now;
      await inspectNewRuns(ctx);
    }
    await dispatch(ctx);
    if (now - lastPruned > PRUNE_EVERY_MS) {
      await prune(ctx);
      await pruneUploads(ctx);
      await releaseDoubtedBlobs(ctx);
      lastPruned = now;
    }
  };
}
