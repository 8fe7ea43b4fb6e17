import { eq, isNotNull, isNull, lte, sql } from "drizzle-orm";
import { effectiveLimits } from "@/lib/contracts/limits";
import { attempts, entries, inspections, runs, submissions, taskVersions, tracks, turns } from "@/lib/db";
import { reservedSec } from "../attempts/limits";
import type { Caches } from "../cache/caches";
import { atOneMoment, type Clock, type Context } from "../context";
import { onlineRunners } from "../runners/availability";
import { baseTracks, isBaseTrack, taskNeeds } from "./columns";
import { needsOf, needsToInspect, type Needs } from "./needs";
import type { Host, Plannable, QueueState } from "./plan";

export interface WaitingRun extends Plannable {
  id: string;
}

export async function readHosts(ctx: Context): Promise<Host[]> {
  const live = await ctx.db
    .select({ runnerId: attempts.runnerId, gpus: attempts.gpus })
    .from(attempts)
    .where(isNull(attempts.endedAt));
  return (await onlineRunners(ctx)).map((runner) => {
    const held = live.filter(({ runnerId }) => runnerId === runner.id);
    const taken = new Set(held.flatMap(({ gpus }) => gpus ?? []));
    return {
      ...runner,
      takesWork: !runner.draining && !runner.drained,
      freeSlots: runner.slots - held.length,
      freeGpus: runner.gpus.filter(({ uuid }) => !taken.has(uuid)),
    };
  });
}

type Waiting = Omit<QueueState<WaitingRun>, "hosts">;

/** For each portal, the queue as it was last read: every open page asks for it each second, and so does upkeep. */
const lastRead = new WeakMap<Caches, { stamp: string; waiting: Waiting }>();

/** The same object for as long as the queue is unchanged. In a transaction, call it before any write. */
export async function readWaiting(ctx: Context): Promise<Waiting> {
  const last = lastRead.get(ctx.caches);
  if (last && last.stamp === (await stampOf(ctx))) return last.waiting;
  // Together, or a run that came and went meanwhile would be kept under the stamp of a queue without it.
  const read = await atOneMoment(ctx, async (ctx) => {
    const stamp = await stampOf(ctx);
    const stored = await ctx.db.select().from(turns);
    const waiting: Waiting = {
      runs: await waitingRuns(ctx),
      turns: stored.map(({ labId, ...turn }) => [labId, turn]),
    };
    return { stamp, waiting };
  });
  lastRead.set(ctx.caches, read);
  return read.waiting;
}

/** Differs once a run has joined, left, become due or been offered. Every write to a row gives it a new `xmin`. */
async function stampOf({ db, clock }: Context): Promise<string> {
  const each = sql`${runs.position} || ':' || xmin || ':' || (${isDue(clock)})`;
  const stamp = await db
    .select({
      runs: sql`md5(string_agg(${each}, ',' order by ${runs.position}))`,
      turns: sql`(select md5(string_agg(turn::text, ',' order by turn.lab_id)) from ${turns} turn)`,
    })
    .from(runs)
    .where(isNotNull(runs.dueAt));
  return JSON.stringify(stamp);
}

const isDue = (clock: Clock) => lte(runs.dueAt, clock.now());

/** An inspection is a few requests to a model. At the task's own time, each would put the portal's checks hours back. */
const INSPECTION_SEC = 60;

type RunFields = [id: string, position: number, due: boolean, triedOn: string[] | null];

async function waitingRuns({ db, clock }: Context): Promise<WaitingRun[]> {
  // Null for a run that was never offered.
  const triedOn = sql`(
    select coalesce(json_agg(${attempts.runnerId}) filter (where not ${attempts.handedBack}), '[]')
    from ${attempts} where ${attempts.runId} = ${runs.id} having count(*) > 0
  )`;
  const due = isDue(clock);
  // A row for each task of each submission, since its runs differ in little.
  const groups = await db
    .select({
      labId: submissions.labId,
      smoke: submissions.smoke,
      manifest: submissions.manifest,
      grant: submissions.grant,
      sandboxed: entries.sandboxed,
      track: tracks.limits,
      base: baseTracks.limits,
      task: taskNeeds,
      trial: submissions.trial,
      inspector: inspections.model,
      runs: sql<string>`json_agg(json_build_array(${runs.id}, ${runs.position}, ${due}, ${triedOn}))::text`,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .leftJoin(baseTracks, isBaseTrack)
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .leftJoin(inspections, eq(inspections.trialId, runs.id))
    .where(isNotNull(runs.dueAt))
    .groupBy(submissions.id, entries.id, tracks.id, baseTracks.id, taskVersions.id, inspections.model);

  const kinds = new Map<string, Needs>();
  return groups.flatMap(({ labId, smoke, track, base, ...group }) => {
    // A submission is taken only on a track with limits.
    const limits = effectiveLimits(track!, group.task);
    const own = group.inspector ? needsToInspect(group.inspector) : needsOf({ ...group, limits });
    const key = JSON.stringify(own);
    const needs = kinds.get(key) ?? own;
    kinds.set(key, needs);
    const cost = group.inspector
      ? INSPECTION_SEC
      : reservedSec(track!, base, group.task) * Math.max(limits.gpus, 1);
    return (JSON.parse(group.runs) as RunFields[]).map(([id, position, due, triedOn]) => ({
      ...{ id, position, due, labId, smoke, needs, cost },
      triedOn: triedOn ?? [],
      retry: triedOn !== null,
    }));
  });
}
