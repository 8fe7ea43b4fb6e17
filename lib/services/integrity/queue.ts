import { group } from "d3-array";
import { and, countDistinct, eq, exists, inArray, ne, sql, type SQL } from "drizzle-orm";
import { LEADERS, type ReviewItem, type ReviewQuery, type ReviewQueue } from "@/lib/contracts/api/integrity";
import { type FlagRaiser } from "@/lib/contracts/flags";
import { SEVERITIES } from "@/lib/contracts/status";
import {
  entries,
  flags,
  labs,
  only,
  pendingScans,
  runAudits,
  runs,
  submissions,
  tasks,
  taskVersions,
  tracks,
} from "@/lib/db";
import { requireMaintainer, type Actor } from "../actor";
import { loadBenchmark } from "../benchmarks/load";
import { benchmarkNames } from "../benchmarks/names";
import { getBoard } from "../boards/get";
import { isWithdrawn } from "../boards/listing";
import type { Context } from "../context";
import { pacer, type Pause } from "../jobs/pace";
import { pageOf } from "../paging";
import { isOpen, isOpenFlag, reviewedFlags } from "./flags";
import { isAudited, standingAudits } from "./marks";
import { lastWordOn } from "./record";
import { awaitsAnswer } from "./replies";
import { stakesOf } from "./stakes";

const STAKES: ReviewItem["stake"]["kind"][] = ["sets", "counts", "none"];
const LAST = Number.MAX_SAFE_INTEGER;

const openFlagsOfRun = (detector?: FlagRaiser) =>
  and(eq(flags.runId, runs.id), isOpenFlag, detector && eq(flags.detector, detector));

function selectCandidates(ctx: Context, which: SQL | undefined) {
  const { db } = ctx;
  const gravest = db
    .select({ gravity: sql`min(array_position(string_to_array(${SEVERITIES.join()}, ','), severity))` })
    .from(flags)
    .where(openFlagsOfRun());
  return db
    .select({
      ...{ id: runs.id, status: runs.status, number: runs.number, task: tasks.slug },
      ...{ submission: submissions.id, entry: entries.id, agent: entries.name, track: tracks.name },
      lab: { slug: labs.slug, name: labs.name },
      position: runs.position,
      withdrawn: isWithdrawn(ctx).mapWith(Boolean),
      gravity: sql<number | null>`(${gravest})`,
    })
    .from(runs)
    .innerJoin(submissions, eq(submissions.id, runs.submissionId))
    .innerJoin(entries, eq(entries.id, submissions.entryId))
    .innerJoin(labs, eq(labs.id, entries.labId))
    .innerJoin(tracks, eq(tracks.id, entries.trackId))
    .innerJoin(taskVersions, eq(taskVersions.id, runs.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(and(eq(submissions.trial, false), which));
}

/** The runs of one benchmark that belong on the list, each with what rests on it. */
async function weigh(ctx: Context, slug: string, { list, detector }: ReviewQuery, pause: Pause) {
  const benchmark = await loadBenchmark(ctx, slug);
  const readRanks = async () =>
    new Map((await getBoard(ctx, slug, {})).entries.map(({ id, rank }) => [id, rank]));
  const leaders = async () =>
    [...(await readRanks())].filter(([, rank]) => rank !== null && rank <= LEADERS).map(([id]) => id);
  const flagged = exists(ctx.db.select({ id: flags.id }).from(flags).where(openFlagsOfRun(detector)));
  const belongs = {
    flagged: () => and(ne(runs.status, "disqualified"), flagged),
    replies: () => awaitsAnswer,
    disqualified: () => eq(runs.status, "disqualified"),
    leaders: async () => inArray(entries.id, await leaders()),
  };
  const found = await selectCandidates(
    ctx,
    and(eq(entries.benchmarkId, benchmark.id), await belongs[list]()),
  );
  if (found.length === 0) return [];

  const ranks = await readRanks();
  const unweighed = {
    score: null,
    stake: { kind: "none", stat: benchmark.defaultStat, now: null, without: null },
  } as const;
  const weighed = [];
  for (const [entry, own] of group(found, ({ entry }) => entry)) {
    const stakes = await stakesOf(ctx, benchmark, entry, new Set(own.map(({ task }) => task)), pause);
    const audits = list === "leaders" ? await standingAudits(ctx, eq(runAudits.entryId, entry)) : undefined;
    for (const run of own) {
      const weight = stakes.get(run.id);
      if (audits && (weight?.stake.kind !== "sets" || isAudited(audits, { ...run, ...weight }))) continue;
      weighed.push({
        ...run,
        ...(weight ?? unweighed),
        ...(run.withdrawn && { stake: unweighed.stake }),
        benchmark: benchmark.name,
        unit: benchmark.about?.unit ?? "score",
        rank: ranks.get(entry) ?? null,
      });
    }
  }
  return weighed;
}

export async function countWaiting({ db }: Context): Promise<ReviewQueue["waiting"]> {
  const { flagged } = only(
    await db
      .select({ flagged: countDistinct(flags.runId) })
      .from(flags)
      .innerJoin(runs, eq(runs.id, flags.runId))
      .innerJoin(submissions, eq(submissions.id, runs.submissionId))
      .where(and(isOpenFlag, ne(runs.status, "disqualified"), eq(submissions.trial, false))),
  );
  return { flagged, replies: await db.$count(runs, awaitsAnswer), unscanned: await db.$count(pendingScans) };
}

/** First the runs that set a score, then by their entries' ranks, their gravest flags and their age. */
export async function listReviewQueue(ctx: Context, actor: Actor, query: ReviewQuery): Promise<ReviewQueue> {
  requireMaintainer(actor);
  const { benchmark } = query;
  const slugs = benchmark ? [{ slug: benchmark }] : await benchmarkNames(ctx);
  const pause = pacer();
  let all: Awaited<ReturnType<typeof weigh>> = [];
  for (const { slug } of slugs) all = all.concat(await weigh(ctx, slug, query, pause));
  all.sort(
    (a, b) =>
      STAKES.indexOf(a.stake.kind) - STAKES.indexOf(b.stake.kind) ||
      (a.rank ?? LAST) - (b.rank ?? LAST) ||
      (a.gravity ?? LAST) - (b.gravity ?? LAST) ||
      a.position - b.position,
  );

  const { items: page, nextOffset } = pageOf(all, query);
  const open = (
    await reviewedFlags(
      ctx,
      page.map(({ id }) => id),
    )
  ).filter(isOpen);
  const items = [];
  for (const run of page) {
    const lastWord = run.status === "disqualified" ? await lastWordOn(ctx, run.id) : null;
    items.push({ ...run, lastWord, flags: open.filter(({ runId }) => runId === run.id) });
  }
  return {
    items,
    nextOffset,
    total: all.length,
    waiting: await countWaiting(ctx),
  };
}
