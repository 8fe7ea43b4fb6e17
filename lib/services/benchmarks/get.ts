import { eq, sql } from "drizzle-orm";
import type { BenchmarkView, TaskView } from "@/lib/contracts/api/boards";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { benchmarks, only, taskVersions } from "@/lib/db";
import { baselineScore, referenceScore, type BoardRules } from "@/lib/scoring";
import type { Context } from "../context";
import { paged } from "../paging";
import { describeTrack, isRunnable, loadBenchmark, type PinnedTask } from "./load";

export function describeTask(task: PinnedTask, rules: BoardRules): BenchmarkView["tasks"][number] {
  const { title, summary, category, isolation, baseline, reference, data, subtasks } = task.spec;
  return {
    slug: task.slug,
    version: task.hash,
    ...{ title, summary, category, isolation, baseline, reference, data, subtasks },
    baselineScore: baselineScore(task, rules),
    referenceScore: referenceScore(task, rules),
  };
}

export async function getBenchmark(ctx: Context, slug: string): Promise<BenchmarkView> {
  const benchmark = await loadBenchmark(ctx, slug);
  const { name, summary, defaultStat, runsPerTask, edition, tracks } = benchmark;
  return {
    slug,
    name,
    summary,
    defaultStat,
    runsPerTask,
    edition: edition.number,
    ...edition.rules,
    runnable: isRunnable(benchmark),
    about: benchmark.about ?? NOTHING_PUBLISHED,
    tracks: tracks.map(describeTrack),
    tasks: edition.tasks.map((task) => describeTask(task, edition.rules)),
  };
}

// Null, which sorts last, for any benchmark that the catalog does not place.
const catalogPosition = sql`(${benchmarks.catalog} ->> 'position')::int`;

export async function listBenchmarks(ctx: Context, paging: Paging): Promise<Page<BenchmarkView>> {
  const page = await paged(
    ctx.db
      .select({ slug: benchmarks.slug })
      .from(benchmarks)
      .orderBy(catalogPosition, benchmarks.createdAt, benchmarks.slug),
    paging,
  );
  return { ...page, items: await Promise.all(page.items.map(({ slug }) => getBenchmark(ctx, slug))) };
}

export async function getTask(ctx: Context, slug: string, taskSlug: string): Promise<TaskView> {
  const { name, edition } = await loadBenchmark(ctx, slug);
  const task = edition.tasks.find((task) => task.slug === taskSlug);
  if (!task) throw new Refusal("not-found", `${name} has no task "${taskSlug}".`);
  const { instruction } = only(
    await ctx.db.select().from(taskVersions).where(eq(taskVersions.id, task.versionId)),
  );
  return { ...describeTask(task, edition.rules), benchmark: { slug, name }, instruction };
}
