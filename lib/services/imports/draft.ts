import { boardDataOf } from "@/lib/boards/from-results";
import { defineTasks } from "@/lib/boards/from-results-tasks";
import type { ImportRequest, NewBenchmark } from "@/lib/contracts/api/imports";
import { describedSpec } from "@/lib/contracts/benchmark";
import type { BoardData, DataTask } from "@/lib/contracts/board-data";
import { describeIssues } from "@/lib/contracts/common";
import { Refusal } from "@/lib/contracts/errors";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { UNKNOWN_BUDGET } from "@/lib/contracts/published";
import type { Results } from "@/lib/contracts/results";
import { taskSpecSchema } from "@/lib/contracts/task";
import { formatCount, quote, quoteAll } from "@/lib/formats/wording";
import { problemsOfTask, statK, TaskScorer, type BoardRules, type Stat } from "@/lib/scoring";
import type { DescribedBenchmark } from "../benchmarks/create";
import { refuseUnscorable } from "../benchmarks/pin";
import { taskIndex } from "./fit";
import { chooseFloor } from "./floor";
import { namer } from "./names";

const USUAL_K = 3;

/** The benchmark that these results describe. Nothing is stored. */
export function draftBenchmark({ benchmark: slug, track, results }: ImportRequest, create: NewBenchmark) {
  const { references = null, normalization = references ? "ratio" : "none" } = create;
  if (normalization !== "none" && !references) {
    throw new Refusal(
      "invalid",
      `${normalization} normalization needs each task's reference. Give a reference table (--reference).`,
    );
  }
  const data = boardDataOf(results, references, { normalization, floor: null });
  if (data.tasks.length > IMPORT_LIMITS.tasks) {
    throw new Refusal(
      "too-large",
      `A benchmark may have ${formatCount(IMPORT_LIMITS.tasks)} tasks, and these results name ${formatCount(data.tasks.length)}.`,
    );
  }
  // Checked under the names that the files use, which are the ones to correct.
  const problems = data.tasks.flatMap((task) => problemsOfTask(task, data.rules));
  if (problems.length > 0)
    throw new Refusal("invalid", `These tasks cannot be scored. ${problems.slice(0, 5).join(" ")}`);

  data.tasks.forEach((task) => refuseHugeMarks(task, data.rules));

  const { floor, notices } = chooseFloor(data, create.floor);
  const rules = { normalization, floor };
  const taskName = namerOf(data.tasks);
  const tasks = data.tasks.map((task) => {
    const { slug, title } = taskName(task.slug);
    return { slug, spec: specOf(task, title) };
  });
  refuseUnscorable(slug, rules, tasks);

  const run = new Set(data.tasks.map((task) => task.slug));
  const unused = [...new Set(references?.map((row) => row.task))].filter((task) => !run.has(task));
  if (unused.length > 0)
    notices.push(`Left out, as they have a reference and no runs: the tasks ${quoteAll(unused)}.`);
  const defaultStat = create.defaultStat ?? usualStat(results, data);
  const benchmark: DescribedBenchmark = {
    ...{ slug, name: create.name ?? slug, summary: create.summary ?? "", about: null },
    ...{ rules, tasks, defaultStat, runsPerTask: statK(defaultStat) ?? fewestRuns(data) },
    tracks: track === undefined ? [] : [{ slug: track, name: track, budget: UNKNOWN_BUDGET }],
  };
  return { benchmark, notices };
}

function refuseHugeMarks(task: DataTask, rules: BoardRules): void {
  const { baseline, reference } = new TaskScorer(task, rules);
  if ([baseline, reference].every((mark) => Math.abs(mark ?? 0) <= IMPORT_LIMITS.value)) return;
  throw new Refusal(
    "invalid",
    `The baseline or the reference of ${quote(task.slug)} scores beyond ${IMPORT_LIMITS.value.toExponential()}. Correct its row.`,
  );
}

const namerOf = (parts: readonly { slug: string }[]) => namer(parts.map(({ slug }) => slug));

function specOf(task: DataTask, title: string) {
  const subtaskName = namerOf(task.subtasks);
  const subtasks = task.subtasks.map(({ slug, primary, metrics }) => {
    const metricName = namerOf(metrics);
    return {
      ...{ ...subtaskName(slug), primary },
      metrics: metrics.map((metric) => ({ ...metric, ...metricName(metric.slug), key: metric.slug })),
    };
  });
  const spec = taskSpecSchema.safeParse(describedSpec({ title, subtasks }));
  if (spec.success) return spec.data;
  throw new Refusal("invalid", `The task ${quote(task.slug)} cannot be made: ${describeIssues(spec.error)}.`);
}

/** Over the tasks that each entry ran at all. */
function fewestRuns({ entries }: BoardData): number {
  let fewest = Infinity;
  for (const { runs } of entries) {
    const counts = new Map<string, number>();
    for (const { task } of runs) counts.set(task, (counts.get(task) ?? 0) + 1);
    for (const count of counts.values()) fewest = Math.min(fewest, count);
  }
  return fewest === Infinity ? 1 : fewest;
}

/** The other formats' own tools report means. A table gets what `assay score` gives it, if that ranks it. */
function usualStat({ format }: Results, data: BoardData): Stat {
  return format === "table" && fewestRuns(data) >= USUAL_K ? `best@${USUAL_K}` : "mean";
}

/** Creating again is harmless only if it asks for what is there: nothing else must seem to have been applied. */
export function refuseOtherSettings(benchmark: DescribedBenchmark, results: Results, create: NewBenchmark) {
  const compare = (what: string, held: string | number | null, asked: typeof held | undefined) => {
    if (asked === undefined || asked === held) return;
    throw new Refusal(
      "conflict",
      `There is already a benchmark "${benchmark.slug}", where ${what} is ${held ?? "not set"}, not ${asked ?? "unset"}. An import changes no setting: import without creating, or choose another slug.`,
    );
  };
  compare("the name", benchmark.name, create.name);
  compare("the summary", benchmark.summary, create.summary);
  compare("the normalization", benchmark.rules.normalization, create.normalization);
  compare("the floor", benchmark.rules.floor, create.floor);
  compare("the default statistic", benchmark.defaultStat, create.defaultStat);
  if (!create.references) return;

  const index = taskIndex(benchmark.tasks);
  for (const { slug, subtasks } of defineTasks(results, create.references)) {
    for (const subtask of subtasks) {
      for (const asked of subtask.metrics) {
        const held = index.find(slug)?.find(subtask.slug, asked.slug).metric;
        for (const field of held ? (["reference", "baseline", "direction", "cap"] as const) : [])
          compare(`the ${field} of ${quote(slug)}`, held![field], asked[field]);
      }
    }
  }
}
