import { isResult, scaleProblems } from "./normalize";
import type { BoardRules, MetricRule, SubtaskRule, TaskRule } from "./types";

export function primarySubtasks(task: TaskRule): SubtaskRule[] {
  const marked = task.subtasks.filter((subtask) => subtask.primary);
  return marked.length > 0 ? marked : task.subtasks;
}

export function repeated(names: readonly string[]): string[] {
  const seen = new Set<string>();
  const again = new Set<string>();
  for (const name of names) (seen.has(name) ? again : seen).add(name);
  return [...again];
}

const slugs = (items: readonly { slug: string }[]) => items.map((item) => item.slug);

function meanOfProblems({ slug, meanOf, direction }: MetricRule, subtask: SubtaskRule): string[] {
  if (meanOf === null) return [];
  if (meanOf.length === 0) return ["meanOf must name at least one metric"];
  const problems = repeated(meanOf).map((name) => `meanOf names "${name}" more than once`);
  for (const name of new Set(meanOf)) {
    const part = subtask.metrics.find((metric) => metric.slug === name);
    if (name === slug) problems.push("meanOf names the metric itself");
    else if (!part) problems.push(`meanOf names "${name}", which is not a metric of this sub-task`);
    else if (part.meanOf) problems.push(`meanOf names "${name}", which is itself a mean`);
    else if (part.direction !== direction) problems.push(`meanOf names "${name}", whose direction differs`);
  }
  return problems;
}

function metricProblems(metric: MetricRule, subtask: SubtaskRule, primary: boolean, rules: BoardRules) {
  const problems = primary && metric.scored ? scaleProblems(metric, rules.normalization) : [];
  if (metric.cap !== null && !(isResult(metric.cap) && metric.cap > 0)) {
    problems.push(`cap must be a number above 0, not ${metric.cap}`);
  }
  return [...problems, ...meanOfProblems(metric, subtask)];
}

/** Everything that stops a task from being scored under these rules, one sentence each. */
export function problemsOfTask(task: TaskRule, rules: BoardRules): string[] {
  const problems: string[] = [];
  const report = (place: string, found: string[]) =>
    problems.push(...found.map((problem) => `Task "${task.slug}"${place}: ${problem}.`));

  if (task.subtasks.length === 0) report("", ["subtasks is empty"]);
  for (const slug of repeated(slugs(task.subtasks))) report("", [`subtasks has "${slug}" more than once`]);

  const primaries = new Set(primarySubtasks(task));
  for (const subtask of task.subtasks) {
    const place = `, sub-task "${subtask.slug}"`;
    const primary = primaries.has(subtask);
    if (subtask.metrics.length === 0) report(place, ["metrics is empty"]);
    else if (primary && !subtask.metrics.some((metric) => metric.scored)) {
      report(place, ["a primary sub-task needs at least one scored metric"]);
    }
    for (const slug of repeated(slugs(subtask.metrics))) {
      report(place, [`metrics has "${slug}" more than once`]);
    }
    for (const metric of subtask.metrics) {
      report(`${place}, metric "${metric.slug}"`, metricProblems(metric, subtask, primary, rules));
    }
  }
  return problems;
}

/** For a hosted board, whose future results are unknown. `computeBoard` asks only what its data need. */
export function checkRules({ normalization, floor }: BoardRules): string[] {
  if (floor !== null && !isResult(floor)) return [`floor must be a finite number, not ${String(floor)}.`];
  if (normalization === "gap" && floor === null) {
    return ["floor must be set for gap normalization, or a failed run would beat one below the baseline."];
  }
  if (normalization === "ratio" && floor !== null && floor !== 0) {
    return [`floor is 0 for ratio normalization, not ${floor}.`];
  }
  return [];
}
