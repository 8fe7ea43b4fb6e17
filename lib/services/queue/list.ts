import { and, desc, eq, inArray, isNull, type SQL } from "drizzle-orm";
import type { QueuedRun, RunBrief } from "@/lib/contracts/api/queue";
import type { Paging } from "@/lib/contracts/api/shared";
import { benchmarks, entries, labs, runs, submissions, tasks, taskVersions, tracks } from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import type { Context } from "../context";
import { pageOf } from "../paging";
import { placesInQueue } from "./places";

const STALLED_SHOWN = 200;

function selectBriefs({ db }: Context, where: SQL) {
  return db
    .select({
      id: runs.id,
      status: runs.status,
      number: runs.number,
      task: tasks.slug,
      submission: submissions.id,
      agent: entries.name,
      lab: { slug: labs.slug, name: labs.name },
      benchmark: benchmarks.slug,
      track: tracks.slug,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(labs, eq(labs.id, submissions.labId))
    .innerJoin(benchmarks, eq(benchmarks.id, entries.benchmarkId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(where);
}

export async function briefsOf(ctx: Context, ids: string[]): Promise<Map<string, RunBrief>> {
  return new Map((await selectBriefs(ctx, inArray(runs.id, ids))).map((run) => [run.id, run]));
}

export async function listQueue(ctx: Context, actor: Actor, paging: Paging) {
  requireMaintainer(actor);
  const places = [...(await placesInQueue(ctx))];
  const { items: shown, nextOffset } = pageOf(places, paging);
  const briefs = await briefsOf(
    ctx,
    shown.map(([id]) => id),
  );
  const stalled = and(inArray(runs.status, ["paused", "infrastructure"]), isNull(submissions.cancelledAt))!;
  return {
    items: shown.map(([id, place]): QueuedRun => ({ ...briefs.get(id)!, ...place })),
    nextOffset,
    total: places.length,
    unserved: places.filter(([, { waiting }]) => waiting !== null).length,
    stalled: await selectBriefs(ctx, stalled).orderBy(desc(runs.position)).limit(STALLED_SHOWN),
  };
}
