import type { TaskCheck } from "@/lib/contracts/api/checks";
import { Refusal } from "@/lib/contracts/errors";
import { isFinal } from "@/lib/contracts/status";
import { type Actor, requireMaintainer } from "../actor";
import { audit } from "../audit";
import { type Context, transact } from "../context";
import { cancelRuns } from "../runs/cancel";
import { finishCheck, lockRunning } from "./advance";
import { getCheck } from "./get";
import { observe } from "./observe";

const REASON = "A maintainer cancelled the check.";

export async function cancelCheck(ctx: Context, actor: Actor, id: string): Promise<TaskCheck> {
  const user = requireMaintainer(actor);
  const { benchmark, task, version } = await getCheck(ctx, actor, id);
  await transact(ctx, async (ctx) => {
    const check = await lockRunning(ctx, id);
    if (!check) throw new Refusal("conflict", "This check has ended, so there is nothing to cancel.");
    const { runOf, items } = await observe(ctx, check);
    await cancelRuns(ctx, Object.values(runOf), REASON);
    const ended = items.map((item) => ({
      ...item,
      ...(item.outcome === "running" && { outcome: "failed" as const, detail: REASON }),
      runs: item.runs.map((run) => (isFinal(run.status) ? run : { ...run, status: "cancelled" as const })),
    }));
    await finishCheck(ctx, id, ended);
    await audit(ctx, user, "check.cancelled", id, { of: benchmark, task, version });
  });
  return getCheck(ctx, actor, id);
}
