import type { NORMALIZATIONS } from "./constants";

export type Direction = "higher" | "lower";
export type Normalization = (typeof NORMALIZATIONS)[number];

export interface MetricRule {
  slug: string;
  direction: Direction;
  baseline: number | null;
  reference: number | null;
  /** An unscored metric counts only towards completion. */
  scored: boolean;
  /** The most that a lower-is-better ratio can earn; null for the default. */
  cap: number | null;
  /** Other metrics of the same sub-task whose raw values this one averages; null if it is measured. */
  meanOf: string[] | null;
}

export interface SubtaskRule {
  slug: string;
  primary: boolean;
  metrics: MetricRule[];
}

export interface TaskRule {
  slug: string;
  subtasks: SubtaskRule[];
}

export interface BoardRules {
  normalization: Normalization;
  floor: number | null;
}

/** What a grader measured: sub-task, then metric. Absent, null and non-finite all mean "no valid result". */
export type RawResults = Record<string, Record<string, number | null>>;

export type Stat = `best@${number}` | "mean" | "median" | "iqm";
export type IntervalMethod = "expanded" | "percentile" | "runs";

/** The choices a reader makes about how a board is summarised. */
export interface View {
  stat: Stat;
  interval: IntervalMethod;
  seed?: number;
}

export interface MetricScore {
  metric: string;
  raw: number | null;
  /** Raised to the floor. Null if the metric is unscored, has no valid result, or has nothing to be scaled by. */
  normalized: number | null;
}

export interface SubtaskScore {
  subtask: string;
  primary: boolean;
  complete: boolean;
  /** Null only for a secondary sub-task whose metrics cannot be normalized. */
  score: number | null;
  metrics: MetricScore[];
}

/** One of a grader's own tests. */
export interface TestResult {
  name: string;
  passed: boolean;
}

export interface RunScore {
  score: number;
  /** Whether any metric, scored or not, has a valid result. */
  hasResult: boolean;
  completion: number;
  /** Null where the task has no baseline. */
  improved: boolean | null;
  subtasks: SubtaskScore[];
  /** Present where they stand in for its sub-tasks. */
  tests?: readonly TestResult[];
}

export interface TaskRuns {
  task: string;
  runScores: readonly number[];
}

export interface Interval {
  low: number | null;
  high: number | null;
  intervalMethod: IntervalMethod | "wilson" | null;
  intervalNote: string | null;
  rough: boolean;
}

export type Verdict = "ahead" | "behind" | "cannot be told apart";

export interface Comparison {
  difference: number;
  /** Null with too few tasks, and where the difference is the same in nearly every resample. */
  low: number | null;
  high: number | null;
  verdict: Verdict | null;
  rough: boolean;
  /** How many tasks the two sides share. */
  tasks: number;
}

export interface EntryToScore {
  id: string;
  name: string;
  runs: readonly { task: string; results: RawResults | null; tests?: readonly TestResult[] | undefined }[];
}

/** What an entry has that, on a board with no floor, cannot stand beside the other. */
export interface FloorRisk {
  negative: boolean;
  missing: boolean;
}

export interface BoardInput extends View {
  tasks: readonly TaskRule[];
  rules: BoardRules;
  /** Read once and in turn, so they may be made as they are needed. */
  entries: Iterable<EntryToScore>;
  /** Is filled by id where there is no floor, for a caller who joins these rows to others. */
  floorRisks?: Map<string, FloorRisk> | undefined;
}

export interface BoardSubtask {
  subtask: string;
  primary: boolean;
  completion: number | null;
  score: number | null;
  test?: true;
}

export interface BoardTask {
  task: string;
  /** Best@k under that statistic; the mean of the task's runs under the others. */
  score: number | null;
  mean: number | null;
  completion: number | null;
  runScores: number[];
  subtasks: BoardSubtask[];
}

export interface Standing {
  rank: number | null;
  rankRange: [number, number] | null;
}

export interface BoardRow extends Interval, Standing {
  id: string;
  entry: string;
  unranked: string | null;
  score: number | null;
  mean: number | null;
  completion: number | null;
  improvementRate: number | null;
  runs: number;
  /** False if no run left a valid result, so that the score is only what a missing result gets. */
  hasResult: boolean;
  versusBaseline: Comparison | null;
  versusReference: Comparison | null;
  tasks: BoardTask[];
}

export interface ScoredBoard {
  entries: BoardRow[];
  baseline: number | null;
  reference: number | null;
  tasks: { task: string; baseline: number | null; reference: number | null }[];
}
