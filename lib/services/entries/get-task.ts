import { and, eq, ne } from "drizzle-orm";
import { judgesFor } from "@/lib/boards/grading";
import type { EntryTask } from "@/lib/contracts/api/boards";
import { Refusal } from "@/lib/contracts/errors";
import { judgesOf } from "@/lib/contracts/graders";
import type { Reported } from "@/lib/contracts/published";
import { isCounted } from "@/lib/contracts/status";
import { runs, submissions, tasks } from "@/lib/db";
import { own, scoreRun, type BoardRules, type RawResults, type TestResult } from "@/lib/scoring";
import type { Actor } from "../actor";
import { describeTask } from "../benchmarks/get";
import { aboutOf, loadBenchmark, type Edition, type PinnedTask } from "../benchmarks/load";
import type { Context } from "../context";
import { importedPapersOf } from "../papers/kept";
import { entersStatistics, runsOn } from "../runs/results";
import { openEntry } from "./access";
import { outsideRunsOf } from "./outside-runs";

export async function getEntryTask(
  ctx: Context,
  actor: Actor,
  id: string,
  taskSlug: string,
): Promise<EntryTask> {
  const { entry, lab, benchmarkSlug } = await openEntry(ctx, actor, id);
  const benchmark = await loadBenchmark(ctx, benchmarkSlug);
  const { slug, name, edition } = benchmark;
  const about = aboutOf(benchmark);
  const task = edition.tasks.find((task) => task.slug === taskSlug);
  if (!task) throw new Refusal("not-found", `${name} has no task "${taskSlug}".`);

  const found = await (entry.outside ? runsElsewhere(ctx, id, task) : runsHere(ctx, id, task, edition));
  return {
    entry: {
      id,
      entry: entry.name,
      lab,
      provenance: entry.provenance,
      source: entry.outside?.source ?? null,
      judges: judgesFor(entry.provenance, judgesOf(task.spec.grader), about),
    },
    task: { ...describeTask(task, edition.rules), benchmark: { slug, name } },
    unit: about.unit,
    runs: found.map(({ results, ...run }) => ({
      ...run,
      ...scoredValues(task, results, edition.rules, run.tests ?? undefined),
    })),
    aggregates: aggregatesOf(entry.outside?.reported?.stats ?? [], task, edition.rules),
  };
}

/** Runs that count only on an earlier version are left out: this version's baselines and references are not theirs. */
async function runsHere(ctx: Context, entryId: string, task: PinnedTask, edition: Edition) {
  const own = and(eq(submissions.entryId, entryId), ne(runs.status, "cancelled"));
  const found = await runsOn(ctx, { ...edition, tasks: [task] }, own);
  return found.map((run, index) => {
    const { id, status, results, notes } = run;
    return {
      ...{ id, run: String(index + 1), status, results, counted: entersStatistics(run) },
      measures: notes?.measures ?? {},
      tests: notes?.tests ?? null,
      hasPaper: task.spec.grader?.kind === "review" && results !== null,
    };
  });
}

async function runsElsewhere(ctx: Context, entryId: string, task: PinnedTask) {
  const found = await outsideRunsOf(ctx, entryId, eq(tasks.slug, task.slug));
  const papers = await importedPapersOf(ctx, entryId);
  return found.map(({ position, run, status, results, measures, tests }) => ({
    ...{ id: null, run, status, results, counted: isCounted(status) },
    measures: measures ?? {},
    tests,
    hasPaper: papers.has(position),
  }));
}

/** Only the statistics under which the source says something of this task. */
function aggregatesOf(stats: Reported["stats"], task: PinnedTask, rules: BoardRules) {
  return stats.flatMap((given) => {
    const published = own(given.tasks, task.slug);
    const raw = own(given.raw, task.slug);
    if (published === undefined && !raw) return [];
    return {
      stat: given.stat,
      published: published ?? null,
      raw: raw ? scoredValues(task, raw, rules) : null,
    };
  });
}

function scoredValues(task: PinnedTask, results: RawResults | null, rules: BoardRules, tests?: TestResult[]) {
  const { score, completion, subtasks } = scoreRun(task, results, rules, tests);
  return {
    score: results && score,
    completion: results && completion,
    subtasks: subtasks.map(({ subtask, score, metrics }) => ({ subtask, score: results && score, metrics })),
  };
}
