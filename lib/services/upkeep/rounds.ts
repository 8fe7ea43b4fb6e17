import { dispatch } from "../attempts/dispatch";
import { advanceChecks } from "../checks/advance";
import type { Context } from "../context";
import { catchUpCorrections } from "../corrections/catch-up";
import { inspectNewRuns } from "../inspections/request";
import { liftEmbargoes } from "../ledger/embargo";
import { leaseKeeper } from "./leases";
import { prune } from "./prune";

const INSPECT_EVERY_MS = 30 * 1000;
const PRUNE_EVERY_MS = 10 * 60 * 1000;

/** Returns one round of the portal's upkeep, to be called every second or so. */
export function upkeepRounds(ctx: Context): () => Promise<void> {
  const keepLeases = leaseKeeper(ctx);
  let lastInspected = -Infinity;
  let lastPruned = -Infinity;
  return async () => {
    const now = ctx.clock.now().getTime();
    await keepLeases();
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
      lastPruned = now;
    }
  };
}
