import { and, eq, inArray, type SQL } from "drizzle-orm";
import type { BoardData, DataEntry, DataRun } from "@/lib/contracts/board-data";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { isCounted, isFinal } from "@/lib/contracts/status";
import { entries, labs, outsideRuns, runs, submissions, tasks, tracks } from "@/lib/db";
import { describeTrack, pinnedTask, type Benchmark } from "../benchmarks/load";
import type { Context } from "../context";
import { entersStatistics, runsWithResults } from "../runs/results";

/** The raw results of the entries that match `which`, on the tasks that are pinned now. */
export async function loadBoardData(ctx: Context, benchmark: Benchmark, which: SQL): Promise<BoardData> {
  const { slug, name, edition } = benchmark;
  const listed = await ctx.db
    .select({ entry: entries, lab: { slug: labs.slug, name: labs.name }, track: tracks.slug })
    .from(entries)
    .leftJoin(labs, eq(labs.id, entries.labId))
    .leftJoin(tracks, eq(tracks.id, entries.trackId))
    .where(and(eq(entries.benchmarkId, benchmark.id), which))
    .orderBy(entries.id);
  const loaded: DataEntry[] = [];
  for (const { entry, lab, track } of listed) {
    const { id, name, provenance, sandboxed, outside } = entry;
    const results = await (outside ? loadOutsideRuns : loadOwnRuns)(ctx, benchmark, id);
    loaded.push({
      id,
      name,
      lab,
      model: entry.model || null,
      track,
      provenance,
      sandboxed,
      outside,
      ...results,
    });
  }
  return {
    benchmark: { slug, name, edition: edition.number },
    rules: edition.rules,
    about: benchmark.about ?? NOTHING_PUBLISHED,
    tracks: benchmark.tracks.map(describeTrack).map(({ slug, name, budget }) => ({ slug, name, budget })),
    tasks: edition.tasks.map(({ slug, subtasks, spec: { title, category, baseline, reference } }) => ({
      ...{ slug, title, category, baseline, reference, subtasks },
    })),
    entries: loaded,
  };
}

type Results = Pick<DataEntry, "runs" | "pending" | "updatedAt">;

const latest = (times: Date[]) =>
  times.reduce<Date | null>((a, b) => (a && a > b ? a : b), null)?.toISOString() ?? null;

async function loadOwnRuns(ctx: Context, { edition }: Benchmark, entryId: string): Promise<Results> {
  const versions = edition.tasks.map((task) => task.versionId);
  const found = await runsWithResults(
    ctx,
    and(
      eq(submissions.entryId, entryId),
      eq(submissions.smoke, false),
      inArray(runs.taskVersionId, versions),
    ),
  );
  const counted = found.filter(entersStatistics);
  const pending = found.filter((run) => run.submissionFinishedAt === null);
  return {
    runs: counted.map((run) => ({ task: pinnedTask(edition, run.taskVersionId).slug, results: run.results })),
    pending:
      pending.length > 0
        ? { runs: pending.length, final: pending.filter((run) => isFinal(run.status)).length }
        : null,
    updatedAt: latest(counted.map((run) => run.submissionFinishedAt!)),
  };
}

async function loadOutsideRuns({ db }: Context, { edition }: Benchmark, entryId: string): Promise<Results> {
  const pinned = new Set(edition.tasks.map((task) => task.slug));
  const found = await db
    .select({ run: outsideRuns, task: tasks.slug })
    .from(outsideRuns)
    .innerJoin(tasks, eq(tasks.id, outsideRuns.taskId))
    .where(eq(outsideRuns.entryId, entryId))
    .orderBy(outsideRuns.id);
  const counted = found.filter(({ run, task }) => pinned.has(task) && isCounted(run.status));
  return {
    runs: counted.map(({ task, run: { status, results, costUsd, hours, measures } }): DataRun => ({
      task,
      results: status === "graded" ? results : null,
      ...(costUsd !== null && { costUsd }),
      ...(hours !== null && { hours }),
      ...(measures && { measures }),
    })),
    pending: null,
    updatedAt: latest(counted.map(({ run }) => run.createdAt)),
  };
}
