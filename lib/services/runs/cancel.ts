import { and, eq, inArray } from "drizzle-orm";
import { OPEN_RUN_STATUSES } from "@/lib/contracts/status";
import { runs, taskVersions } from "@/lib/db";
import { stopAttempt } from "../attempts/stop";
import type { Transaction } from "../context";
import { finishRun } from "./settle";

/** For what the portal itself stops, at no cost to a lab. Those that have ended stay as they are. */
export async function cancelRuns(ctx: Transaction, runIds: string[], reason: string): Promise<void> {
  const open = await ctx.db
    .select({ run: runs, version: taskVersions.hash })
    .from(runs)
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .where(and(inArray(runs.id, runIds), inArray(runs.status, OPEN_RUN_STATUSES)))
    .orderBy(runs.position)
    .for("no key update", { of: runs });
  for (const { run, version } of open) {
    await stopAttempt(ctx, run, version, reason);
    await finishRun(ctx, run, "cancelled", reason);
  }
}
