import { transact } from "../../context";
import { cancelRuns } from "../../runs/cancel";
import { finishCheck, lockRunning } from "../advance";
import { observe } from "../observe";

/** For tests of what follows a check. It ends one that has started, with no runner. */
const ending = (outcome) => (ctx, id) =>
  transact(ctx, async (ctx) => {
    const { runOf, items } = await observe(ctx, await lockRunning(ctx, id));
    await cancelRuns(ctx, Object.values(runOf), "The test ended the check.");
    await finishCheck(
      ctx,
      id,
      items.map((item) => (item.outcome === "running" ? { ...item, outcome } : item)),
    );
  });

export const passCheck = ending("passed");
export const failCheck = ending("failed");
