import { eq, sql } from "drizzle-orm";
import type { BenchmarkView, Grading, TaskView } from "@/lib/contracts/api/boards";
import type { Page, Paging } from "@/lib/contracts/api/shared";
import { Refusal } from "@/lib/contracts/errors";
import { judgesOf } from "@/lib/contracts/graders";
import type { TaskSpec } from "@/lib/contracts/task";
import { benchmarks, only, taskVersions } from "@/lib/db";
import { baselineScore, referenceScore, type BoardRules } from "@/lib/scoring";
import type { Context } from "../context";
import { isHeldOut } from "../integrity/held-out";
import { paged } from "../paging";
import { aboutOf, describeTrack, isRunnable, loadBenchmark, type PinnedTask } from "./load";

const describeGrading = ({ grader, trustsLogs = false, inspects = "workspace" }: TaskSpec): Grading => ({
  kind: grader?.kind ?? "script",
  judges: judgesOf(grader),
  manuscriptReviewer: (grader?.kind === "review" && grader.manuscript_reviewer) || null,
  codeOnly: grader?.kind === "rubric" && grader.code_only,
  trustsLogs,
  inspects,
});

export function describeTask(task: PinnedTask, rules: BoardRules): BenchmarkView["tasks"][number] {
  const { title, summary, category, isolation, baseline, reference, data, subtasks } = task.spec;
  return {
    slug: task.slug,
    version: task.hash,
    ...{ title, summary, category, isolation, baseline, reference, data, subtasks },
    baselineScore: baselineScore(task, rules),
    referenceScore: referenceScore(task, rules),
    grading: task.runnable ? describeGrading(task.spec) : null,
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
    about: aboutOf(benchmark),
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
  const { id, name, edition, withholdsInstructions } = await loadBenchmark(ctx, slug);
  const task = edition.tasks.find((task) => task.slug === taskSlug);
  if (!task) throw new Refusal("not-found", `${name} has no task "${taskSlug}".`);
  const view = { ...describeTask(task, edition.rules), benchmark: { slug, name } };
  if (withholdsInstructions || (await isHeldOut(ctx, id, taskSlug)))
    return { ...view, instruction: view.summary ?? "", instructionWithheld: true };
  const { instruction } = only(
    await ctx.db.select().from(taskVersions).where(eq(taskVersions.id, task.versionId)),
  );
  return { ...view, instruction, instructionWithheld: false };
}
