import { eq, gt } from "drizzle-orm";
import type { BoardQuery, EntryView } from "@/lib/contracts/api/boards";
import { isCounted } from "@/lib/contracts/status";
import { entries, outsideRuns, submissions } from "@/lib/db";
import { scoreRun } from "@/lib/scoring";
import { notFound, roleIn, type Actor } from "../actor";
import { describeTrack, loadBenchmark, type Edition } from "../benchmarks/load";
import { computeUncached, getBoard } from "../boards/get";
import type { Context } from "../context";
import { inPieces, pacer } from "../jobs/pace";
import { describeLedger } from "../ledger/describe";
import { isRankedRunOf } from "../ledger/tally";
import { describeRun, entersStatistics, runsWithResults } from "../runs/results";
import { openEntry } from "./access";
import { outsideRunsOf } from "./outside-runs";
import { runEditions } from "./run-editions";

export async function getEntry(
  ctx: Context,
  actor: Actor,
  id: string,
  query: BoardQuery,
): Promise<EntryView> {
  const { entry, lab, benchmarkSlug, listed, withdrawn, canManage } = await openEntry(ctx, actor, id);
  const benchmark = await loadBenchmark(ctx, benchmarkSlug);
  const { entries: rows, ...board } = listed
    ? await getBoard(ctx, benchmarkSlug, query)
    : (await computeUncached(ctx, benchmarkSlug, eq(entries.id, id), query)).board;
  const row = rows.find((row) => row.id === id);
  if (!row) throw notFound("entry on that track");

  const history = await ctx.db
    .select()
    .from(submissions)
    .where(isRankedRunOf(id))
    .orderBy(submissions.position);
  const own = await describeOwnRuns(ctx, id, benchmark.edition);
  const outside = await describeOutsideRuns(ctx, id, benchmark.edition);
  const isPrivate = entry.visibility === "private";
  const unranked = withdrawn ? "It is withdrawn." : (row.unranked ?? "It is private.");

  return {
    id,
    name: entry.name,
    description: entry.description,
    agentHash: entry.agentHash,
    visibility: entry.visibility,
    embargoUntil: (isPrivate && entry.embargoUntil?.toISOString()) || null,
    withdrawn,
    trainingCutoff: entry.trainingCutoff,
    ledger: row.ledger && (await describeLedger(ctx, id, row.ledger, [...own, ...outside])),
    createdAt: entry.createdAt.toISOString(),
    canManage,
    inLab: (await roleIn(ctx, actor, entry.labId)) !== null,
    track: benchmark.tracks.filter((track) => track.id === entry.trackId).map(describeTrack)[0] ?? null,
    board,
    row: listed ? row : { ...row, lab, rank: null, rankRange: null, unranked },
    runs: own.filter(({ status }) => status !== "cancelled"),
    outsideRuns: outside,
    submissions: history.map(({ id, createdAt, finishedAt }) => ({
      id,
      createdAt: createdAt.toISOString(),
      finishedAt: finishedAt?.toISOString() ?? null,
    })),
  };
}

async function describeOwnRuns(ctx: Context, entryId: string, current: Edition) {
  const editionOf = runEditions(ctx, current);
  const described = [];
  for (const run of await runsWithResults(ctx, isRankedRunOf(entryId), current)) {
    const { id, task, seed, status, score } = describeRun(run, await editionOf(run), false);
    const counted = run.pinned && entersStatistics(run);
    described.push({
      id,
      submission: run.submissionId,
      task,
      seed,
      status,
      score,
      counted,
      current: run.pinned,
    });
  }
  return described;
}

/** A run on a task that the benchmark has since dropped is listed with no score. */
async function describeOutsideRuns(ctx: Context, entryId: string, { tasks, rules }: Edition) {
  const pinned = new Map(tasks.map((task) => [task.slug, task]));
  const pause = pacer();
  const found = await inPieces(ctx, (last) => outsideRunsOf(ctx, entryId, gt(outsideRuns.id, last)), pause);
  const described = [];
  for (const { task, run, status, results, costUsd, hours } of found) {
    const rule = pinned.get(task);
    const score = rule && results ? scoreRun(rule, results, rules).score : null;
    described.push({
      task,
      run,
      status,
      score,
      costUsd,
      hours,
      counted: isCounted(status),
      current: rule !== undefined,
    });
    await pause();
  }
  return described;
}
