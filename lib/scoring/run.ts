import { problemsOfTask, primarySubtasks } from "./check";
import { TIE } from "./constants";
import { ScoringError } from "./errors";
import { floorOf, isResult, scale, scaleProblems } from "./normalize";
import { mean } from "./statistics";
import type {
  BoardRules,
  MetricRule,
  MetricScore,
  RawResults,
  RunScore,
  SubtaskRule,
  SubtaskScore,
  TaskRule,
  TestResult,
} from "./types";

type Read = (raw: RawResults | null, subtask: SubtaskRule, metric: MetricRule) => number | null;

/** A slug such as "constructor" must not find what every object inherits. */
export function own<T>(record: Record<string, T> | null | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

const valid = (value: unknown) => (isResult(value) ? value : null);
const meanIfAll = (values: unknown[]) => (values.every(isResult) ? mean(values) : null);

const readResult: Read = (raw, subtask, metric) => {
  // What every object inherits is a function, or an object that holds no number. This is quicker than `own`.
  const values = raw?.[subtask.slug];
  if (typeof values !== "object" || values === null) return null;
  // A value sent for a derived metric is a total, and totals are never taken on trust.
  return metric.meanOf ? meanOfParts(values, metric.meanOf) : valid(values[metric.slug]);
};

const meanOfParts = (values: RawResults[string], parts: string[]) =>
  meanIfAll(parts.map((part) => own(values, part)));

const hasRaw = (metric: MetricScore) => metric.raw !== null;
const isEarned = (normalized: number | null) => normalized !== null;

function readField(field: "baseline" | "reference"): Read {
  return (_, subtask, { meanOf, [field]: stated }) => {
    if (isResult(stated) || !meanOf) return valid(stated);
    return meanIfAll(subtask.metrics.filter((part) => meanOf.includes(part.slug)).map((part) => part[field]));
  };
}

/** A task checked once, for scoring many runs. */
export class TaskScorer {
  readonly baseline: number | null = null;
  readonly reference: number | null;
  readonly subtasks: { rule: SubtaskRule; primary: boolean; scalable: boolean[]; scoredCount: number }[];
  readonly #primaryCount: number;
  readonly #countedAt: { s: number; m: number }[];
  readonly #floor: number | null;

  constructor(
    readonly task: TaskRule,
    readonly rules: BoardRules,
  ) {
    if (rules.floor !== null && !isResult(rules.floor)) {
      throw new ScoringError(`The floor must be a finite number, not ${String(rules.floor)}.`, "floor");
    }
    const problems = problemsOfTask(task, rules);
    if (problems.length > 0) throw new ScoringError(problems.join(" "));

    const primaries = new Set(primarySubtasks(task));
    this.subtasks = task.subtasks.map((rule) => ({
      rule,
      primary: primaries.has(rule),
      scalable: rule.metrics.map((m) => m.scored && scaleProblems(m, rules.normalization).length === 0),
      scoredCount: rule.metrics.filter((metric) => metric.scored).length,
    }));
    this.#primaryCount = primaries.size;
    this.#countedAt = this.subtasks.flatMap(({ primary, scalable }, s) =>
      scalable.flatMap((counts, m) => (primary && counts ? { s, m } : [])),
    );
    this.#floor = floorOf(rules);
    this.baseline = this.#scoreIfWhole(readField("baseline"));
    this.reference = this.#scoreIfWhole(readField("reference"));
  }

  /** A task that declares no division of its own has its grader's tests as sub-tasks. They never change the score. */
  score(raw: RawResults | null, tests?: readonly TestResult[]): RunScore {
    const run = this.#score(readResult, raw);
    if (!tests || this.subtasks.length > 1 || run.completion < 1) return run;
    // The list is empty where the tests could not even be loaded, which must not beat passing some of them.
    const completion = tests.filter(({ passed }) => passed).length / Math.max(tests.length, 1);
    return { ...run, tests, completion };
  }

  /** The normalized values that a run's score is made of; null for each one that is missing. */
  counted(subtasks: readonly SubtaskScore[]): (number | null)[] {
    return this.#countedAt.map(({ s, m }) => subtasks[s]!.metrics[m]!.normalized);
  }

  /** Whether raw values of 0 and 1 score 0 and 1, as they do where a task is passed or failed. */
  keepsPassAndFail(): boolean {
    return this.#scoreIfWhole(() => 0) === 0 && this.#scoreIfWhole(() => 1) === 1;
  }

  #scoreIfWhole(read: Read): number | null {
    const run = this.#score(read, null);
    return this.counted(run.subtasks).includes(null) ? null : run.score;
  }

  // A large board scores hundreds of thousands of runs, so this and the next keep to plain loops.
  #score(read: Read, raw: RawResults | null): RunScore {
    const subtasks = new Array<SubtaskScore>(this.subtasks.length);
    const primaries = new Array<number>(this.#primaryCount);
    let complete = 0;
    let hasResult = false;
    for (let s = 0, p = 0; s < subtasks.length; s++) {
      const subtask = (subtasks[s] = this.#scoreSubtask(s, read, raw));
      if (subtask.primary) primaries[p++] = subtask.score!;
      if (subtask.complete) complete++;
      hasResult ||= subtask.complete || subtask.metrics.some(hasRaw);
    }
    const score = mean(primaries);
    const improved =
      this.baseline === null ? null : score > this.baseline + TIE && this.counted(subtasks).some(isEarned);
    return { score, hasResult, completion: complete / subtasks.length, improved, subtasks };
  }

  #scoreSubtask(index: number, read: Read, results: RawResults | null): SubtaskScore {
    const { rule, primary, scalable, scoredCount } = this.subtasks[index]!;
    const floor = this.#floor;
    const metrics = new Array<MetricScore>(rule.metrics.length);
    const values = new Array<number>(scoredCount);
    let scaledCount = 0;
    let complete = true;
    for (let m = 0; m < metrics.length; m++) {
      const metric = rule.metrics[m]!;
      const raw = read(results, rule, metric);
      const scaled = raw !== null && scalable[m] ? scale(raw, metric, this.rules.normalization) : NaN;
      const normalized = valid(Math.max(scaled, floor ?? -Infinity) + 0);
      if (scalable[m]) values[scaledCount++] = normalized ?? floor ?? 0;
      complete &&= raw !== null;
      metrics[m] = { metric: metric.slug, raw, normalized };
    }
    const score = scaledCount > 0 && scaledCount === scoredCount ? mean(values) : null;
    return { subtask: rule.slug, primary, complete, score, metrics };
  }
}

/** `raw` is null for a run that left no result. */
export function scoreRun(
  task: TaskRule,
  raw: RawResults | null,
  rules: BoardRules,
  tests?: readonly TestResult[],
): RunScore {
  return new TaskScorer(task, rules).score(raw, tests);
}

export function baselineScore(task: TaskRule, rules: BoardRules): number | null {
  return new TaskScorer(task, rules).baseline;
}

export function referenceScore(task: TaskRule, rules: BoardRules): number | null {
  return new TaskScorer(task, rules).reference;
}
