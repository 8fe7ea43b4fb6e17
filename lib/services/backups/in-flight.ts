import { and, inArray, isNull } from "drizzle-orm";
import { OPEN_RUN_STATUSES } from "@/lib/contracts/status";
import { attempts, runs, type Db } from "@/lib/db";

const WHY = "The portal was restored from a backup.";

/**
 * A runner may have gone on after the backup, and been told that events were stored which the backup lacks. So each
 * live attempt ends, and its run is queued with its seed and checkpoint. That is not counted towards holding it.
 */
export async function requeueLiveAttempts(db: Db, now: Date): Promise<void> {
  const live = isNull(attempts.endedAt);
  const theirRuns = db.select({ id: attempts.runId }).from(attempts).where(live);
  await db
    .update(runs)
    .set({ status: "queued", detail: `Tried again after a fault of ours. ${WHY}`, dueAt: now })
    .where(and(inArray(runs.id, theirRuns), inArray(runs.status, [...OPEN_RUN_STATUSES])));
  await db.update(attempts).set({ state: "lost", detail: WHY, endedAt: now }).where(live);
}

export const countLiveAttempts = (db: Db) => db.$count(attempts, isNull(attempts.endedAt));
