import { count, eq, isNull, lte, min, sql, sum } from "drizzle-orm";
import { attempts, only, runners, runs } from "@/lib/db";
import type { Context } from "../context";
import { isOnline } from "../runners/availability";

const PATIENCE_MS = 4000;

/** Null if it fails or hangs, as those who watch the portal must get an answer most of all then. */
async function orNull<Result>(asked: PromiseLike<Result>): Promise<Result | null> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<null>((resolve) => (timer = setTimeout(resolve, PATIENCE_MS, null)));
  return Promise.race([asked, late])
    .catch(() => null)
    .finally(() => clearTimeout(timer));
}

export const databaseAnswers = async ({ db }: Context) => (await orNull(db.execute(sql`select 1`))) !== null;

export const blobStoreAnswers = async ({ blobs }: Context) =>
  (await orNull(blobs.has("0".repeat(64)))) !== null;

/** Of the whole installation, so every portal gives the same. */
export async function queueFigures(ctx: Context) {
  const { db, clock } = ctx;
  const now = clock.now();
  const found = await orNull(
    Promise.all([
      db
        .select({ count: count(), since: min(runs.dueAt) })
        .from(runs)
        .where(lte(runs.dueAt, now)),
      db.$count(runs, eq(runs.status, "infrastructure")),
      db.$count(attempts, isNull(attempts.endedAt)),
      db
        .select({ count: count(), slots: sum(runners.slots) })
        .from(runners)
        .where(isOnline(ctx)),
    ]),
  );
  if (!found) return null;
  const [waiting, online] = [only(found[0]), only(found[3])];
  return {
    runs_waiting: waiting.count,
    oldest_waiting_run_seconds: (now.getTime() - (waiting.since ?? now).getTime()) / 1000,
    runs_held: found[1],
    attempts_live: found[2],
    runners_online: online.count,
    runner_slots: Number(online.slots),
  };
}
