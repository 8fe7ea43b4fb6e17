import { and, eq, gt, ne } from "drizzle-orm";
import type { BoardQuery, EntryView } from "@/lib/contracts/api/boards";
import { entries, outsideRuns, runs, submissions } from "@/lib/db";
import { scoreRun } from "@/lib/scoring";
import { notFound, type Actor } from "../actor";
import { describeTrack, loadBenchmark, loadEdition, type Edition } from "../benchmarks/load";
import { computeUncached, getBoard } from "../boards/get";
import type { Context } from "../context";
import { inPieces, pacer } from "../jobs/pace";
import { describeRun, entersStatistics, runsWithResults } from "../runs/results";
import { openEntry } from "./access";
import { outsideRunsOf } from "./outside-runs";

export async function getEntry(
  ctx: Context,
  actor: Actor,
  id: string,
  query: BoardQuery,
): Promise<EntryView> {
  const { entry, benchmarkSlug, listed, canManage } = await openEntry(ctx, actor, id);
  const benchmark = await loadBenchmark(ctx, benchmarkSlug);
  const { entries: rows, ...board } = listed
    ? await getBoard(ctx, benchmarkSlug, query)
    : (await computeUncached(ctx, benchmarkSlug, eq(entries.id, id), query)).board;
  const row = rows.find((row) => row.id === id);
  if (!row) throw notFound("entry on that track");

  const ranked = and(eq(submissions.entryId, id), eq(submissions.smoke, false));
  const history = await ctx.db.select().from(submissions).where(ranked).orderBy(submissions.position);
  const current = new Set(benchmark.edition.tasks.map((task) => task.versionId));
  const editions = new Map<string, Edition>();
  const described: EntryView["runs"] = [];
  for (const run of await runsWithResults(ctx, and(ranked, ne(runs.status, "cancelled")))) {
    const pinned = current.has(run.taskVersionId);
    const edition = pinned
      ? benchmark.edition
      : (editions.get(run.editionId) ?? (await loadEdition(ctx, run.editionId)));
    editions.set(edition.id, edition);
    const { id, task, seed, status, score } = describeRun(run, edition, canManage);
    described.push({
      id,
      submission: run.submissionId,
      task,
      seed,
      status,
      score,
      counted: pinned && entersStatistics(run),
    });
  }

  return {
    id,
    name: entry.name,
    description: entry.description,
    agentHash: entry.agentHash,
    visibility: entry.visibility,
    createdAt: entry.createdAt.toISOString(),
    canManage,
    track: benchmark.tracks.filter((track) => track.id === entry.trackId).map(describeTrack)[0] ?? null,
    board,
    row: listed ? row : { ...row, rank: null, rankRange: null, unranked: row.unranked ?? "It is private." },
    runs: described,
    outsideRuns: await describeOutsideRuns(ctx, id, benchmark.edition),
    submissions: history.map(({ id, createdAt, finishedAt }) => ({
      id,
      createdAt: createdAt.toISOString(),
      finishedAt: finishedAt?.toISOString() ?? null,
    })),
  };
}

/** A run on a task that the benchmark has since dropped is listed with no score. */
async function describeOutsideRuns(ctx: Context, entryId: string, { tasks, rules }: Edition) {
  const pinned = new Map(tasks.map((task) => [task.slug, task]));
  const pause = pacer();
  const found = await inPieces((last) => outsideRunsOf(ctx, entryId, gt(outsideRuns.id, last)), pause);
  const described: EntryView["outsideRuns"] = [];
  for (const { task, run, status, results, costUsd, hours } of found) {
    const rule = pinned.get(task);
    const score = rule && results ? scoreRun(rule, results, rules).score : null;
    described.push({ task, run, status, score, costUsd, hours });
    await pause();
  }
  return described;
}
