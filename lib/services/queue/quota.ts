import { and, count, eq, exists, gt, inArray, not, or } from "drizzle-orm";
import { QUOTA_DAYS, type Quota } from "@/lib/contracts/api/queue";
import { Refusal } from "@/lib/contracts/errors";
import { isCounted, OPEN_RUN_STATUSES, RUN_STATUSES } from "@/lib/contracts/status";
import {
  attempts,
  defaultQuota,
  entries,
  labs,
  only,
  runs,
  submissions,
  taskVersions,
  tracks,
} from "@/lib/db";
import type { Actor } from "../actor";
import { reservedSec } from "../attempts/limits";
import { DAY_SEC, HOUR_SEC, secondsFromNow, type Context } from "../context";
import { isRerun } from "../corrections/is-rerun";
import { openLab, type Lab } from "../labs/access";
import { baseTracks, isBaseTrack, taskNeeds } from "./columns";

const DEFAULT_HOURS = 1000;

export async function defaultQuotaHours({ db }: Context): Promise<number> {
  return (await db.select().from(defaultQuota))[0]?.hours ?? DEFAULT_HOURS;
}

/**
 * No balance is kept: use is worked out from the runs as they stand. So a run counts once however often it is
 * tried, and one that is held or was cancelled for free cannot be refunded twice, or never.
 */
async function usedSec(ctx: Context, labIds: string[]): Promise<Map<string, number>> {
  const recent = and(
    inArray(runs.status, RUN_STATUSES.filter(isCounted)),
    gt(submissions.createdAt, secondsFromNow(ctx, -QUOTA_DAYS * DAY_SEC)),
    exists(ctx.db.select({ id: attempts.id }).from(attempts).where(eq(attempts.runId, runs.id))),
  );
  const groups = await ctx.db
    .select({
      labId: submissions.labId,
      track: tracks.limits,
      base: baseTracks.limits,
      task: taskNeeds,
      runs: count(),
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .leftJoin(baseTracks, isBaseTrack)
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .where(
      and(
        inArray(submissions.labId, labIds),
        not(isRerun),
        or(inArray(runs.status, OPEN_RUN_STATUSES), recent),
      ),
    )
    .groupBy(submissions.labId, tracks.id, baseTracks.id, taskVersions.id);
  const used = new Map<string, number>();
  for (const { labId, track, base, task, runs } of groups)
    used.set(labId, (used.get(labId) ?? 0) + runs * reservedSec(track!, base, task));
  return used;
}

export async function describeQuotas(ctx: Context, of: Lab[]): Promise<Quota[]> {
  const byDefault = await defaultQuotaHours(ctx);
  const used = await usedSec(
    ctx,
    of.map(({ id }) => id),
  );
  return of.map(({ id, slug, name, unlimited, quotaHours }) => ({
    lab: { slug, name },
    hours: unlimited ? null : (quotaHours ?? byDefault),
    isDefault: !unlimited && quotaHours === null,
    usedHours: (used.get(id) ?? 0) / HOUR_SEC,
  }));
}

export async function getQuota(ctx: Context, actor: Actor, slug: string): Promise<Quota> {
  return only(await describeQuotas(ctx, [(await openLab(ctx, actor, slug)).lab]));
}

const inHours = (seconds: number) => `${Number((seconds / HOUR_SEC).toFixed(2))} h`;

/** Hold the lab's lock from here until the runs are stored, or two submissions could each take the last hours. */
export async function checkQuota(ctx: Context, { id }: { id: string }, wantedSec: number): Promise<void> {
  const lab = only(await ctx.db.select().from(labs).where(eq(labs.id, id)));
  if (lab.unlimited) return;
  const allowedSec = (lab.quotaHours ?? (await defaultQuotaHours(ctx))) * HOUR_SEC;
  const leftSec = allowedSec - ((await usedSec(ctx, [id])).get(id) ?? 0);
  if (wantedSec <= leftSec) return;
  throw new Refusal(
    "conflict",
    `These runs would reserve ${inHours(wantedSec)}, and ${lab.name} has ${inHours(Math.max(leftSec, 0))} left of its quota of ${inHours(allowedSec)} in any ${QUOTA_DAYS} days. Cancel runs that are still queued, wait, or ask a maintainer for more.`,
  );
}
