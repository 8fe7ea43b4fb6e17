import { and, desc, eq, isNotNull } from "drizzle-orm";
import { withGraderPanels } from "@/lib/boards/grader-panels";
import type { TrackView } from "@/lib/contracts/api/shared";
import { NOTHING_PUBLISHED, UNKNOWN_BUDGET, type Budget } from "@/lib/contracts/published";
import type { TaskSpec } from "@/lib/contracts/task";
import { Refusal } from "@/lib/contracts/errors";
import { benchmarks, editions, editionTasks, only, tasks, taskVersions, tracks } from "@/lib/db";
import type { BoardRules, TaskRule } from "@/lib/scoring";
import { HOUR_SEC, type Context } from "../context";

export interface PinnedTask extends TaskRule {
  versionId: string;
  hash: string;
  runnable: boolean;
  spec: TaskSpec;
}

export interface Edition {
  id: string;
  /** 0 for one that only trials run on. */
  number: number;
  rules: BoardRules;
  tasks: PinnedTask[];
  /** The open correction that would make it, for one that is only previewed. */
  previewOf?: string | undefined;
  /** With `previewOf`: the runs that applying would stop, for which no submission then waits. */
  stopping?: string[];
  /** For one that is read as it was: when the next took its place. */
  replacedAt?: Date;
}

export type Track = typeof tracks.$inferSelect;

/** A benchmark as it stands: with its current edition, and its tracks, the default one first. */
export type Benchmark = typeof benchmarks.$inferSelect & { edition: Edition; tracks: Track[] };

export async function findBenchmark(ctx: Context, slug: string): Promise<Benchmark | undefined> {
  const [benchmark] = await ctx.db.select().from(benchmarks).where(eq(benchmarks.slug, slug));
  if (!benchmark) return undefined;
  const { id } = only(
    await ctx.db
      .select()
      .from(editions)
      .where(and(eq(editions.benchmarkId, benchmark.id), isNotNull(editions.number)))
      .orderBy(desc(editions.number))
      .limit(1),
  );
  return {
    ...benchmark,
    edition: await loadEdition(ctx, id),
    tracks: await ctx.db
      .select()
      .from(tracks)
      .where(eq(tracks.benchmarkId, benchmark.id))
      .orderBy(tracks.position, tracks.slug),
  };
}

export async function loadBenchmark(ctx: Context, slug: string): Promise<Benchmark> {
  const benchmark = await findBenchmark(ctx, slug);
  if (benchmark) return benchmark;
  const known = await ctx.db
    .select({ slug: benchmarks.slug })
    .from(benchmarks)
    .orderBy(benchmarks.slug)
    .limit(20);
  throw new Refusal(
    "not-found",
    `There is no benchmark "${slug}". Choose from: ${known.map((b) => b.slug).join(", ")}.`,
  );
}

export async function loadEdition({ db }: Context, id: string): Promise<Edition> {
  const { number, normalization, floor } = only(await db.select().from(editions).where(eq(editions.id, id)));
  const pinned = await db
    .select({
      slug: tasks.slug,
      versionId: taskVersions.id,
      hash: taskVersions.hash,
      runnable: taskVersions.runnable,
      spec: taskVersions.spec,
    })
    .from(editionTasks)
    .innerJoin(taskVersions, eq(taskVersions.id, editionTasks.taskVersionId))
    .innerJoin(tasks, eq(tasks.id, taskVersions.taskId))
    .where(eq(editionTasks.editionId, id))
    .orderBy(editionTasks.position);
  return {
    id,
    number: number ?? 0,
    rules: { normalization, floor },
    tasks: pinned.map((task) => ({ ...task, subtasks: task.spec.subtasks })),
  };
}

export function pinnedTask(edition: Edition, versionId: string): PinnedTask {
  return only(edition.tasks.filter((task) => task.versionId === versionId));
}

export function chooseTrack(benchmark: Benchmark, slug: string | undefined): Track {
  const track = benchmark.tracks.find((track) => slug === undefined || track.slug === slug);
  if (track) return track;
  const known = benchmark.tracks.map((track) => track.slug).join(", ");
  throw new Refusal("invalid", `${benchmark.name} has no track "${slug}". Choose from: ${known}.`);
}

function budgetOf({ limits, budget }: Track): Budget {
  if (!limits) return budget ?? UNKNOWN_BUDGET;
  const [count, unit] = limits.gpus > 0 ? [limits.gpus, "GPU"] : [limits.cpus, "CPU"];
  // Its published hardware is no promise of what a runner here has.
  const hardware = `${count} ${unit}${count === 1 ? "" : "s"}`;
  return { hours: limits.timeSec / HOUR_SEC, usd: limits.budgetUsd, hardware };
}

export function describeTrack(track: Track): TrackView {
  return { slug: track.slug, name: track.name, limits: track.limits, budget: budgetOf(track) };
}

export const aboutOf = ({ about, edition }: Benchmark) =>
  withGraderPanels(
    about ?? NOTHING_PUBLISHED,
    edition.tasks.map(({ spec }) => spec.grader),
  );

/** Whether agents can be run on it here. */
export const isRunnable = ({ edition, tracks }: Benchmark) =>
  edition.tasks.every((task) => task.runnable) && tracks.some((track) => track.limits !== null);

/** For the track of a submission, which always has limits. */
export const describeRunTrack = (track: Track) => ({ ...describeTrack(track), limits: track.limits! });
