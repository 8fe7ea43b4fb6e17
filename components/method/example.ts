import { computeBoard, type BoardRules, type MetricRule, type TaskRule, type View } from "@/lib/scoring";

// These are the only numbers that the method page states. It computes every other one from them.

export const ACCURACY: MetricRule = {
  slug: "accuracy",
  direction: "higher",
  baseline: 50,
  reference: 80,
  scored: true,
  cap: null,
  meanOf: null,
};
export const LOSS: MetricRule = {
  ...ACCURACY,
  slug: "loss",
  direction: "lower",
  baseline: 0.5,
  reference: 0.25,
};
export const RULES: BoardRules = { normalization: "ratio", floor: null };

/** Each agent's accuracy in three runs of each task. Null is a run that failed. */
export const AGENTS = [
  {
    name: "Agent A",
    usd: 12,
    runs: [
      [76, null, 60],
      [52, 68, 64],
      [88, 80, 72],
      [36, 44, 28],
      [null, 56, 70],
      [62, 66, 58],
    ],
  },
  {
    name: "Agent B",
    usd: 3,
    runs: [
      [66, 58, 62],
      [54, 50, 60],
      [70, 76, 74],
      [30, 38, 34],
      [58, null, 52],
      [56, 60, 48],
    ],
  },
  {
    name: "Agent C",
    usd: 20,
    runs: [
      [20, 12, null],
      [16, 24, 22],
      [28, 18, 26],
      [8, null, 14],
      [null, null, 20],
      [22, 10, 16],
    ],
  },
];

export const TASKS: TaskRule[] = AGENTS[0]!.runs.map((_, index) => ({
  slug: `Task ${index + 1}`,
  subtasks: [{ slug: "main", primary: true, metrics: [ACCURACY] }],
}));

/** A task with more in it, to show how a run's score is put together. */
export const LARGER_TASK: TaskRule = {
  slug: "larger",
  subtasks: [
    { slug: "first", primary: true, metrics: [ACCURACY, LOSS] },
    { slug: "second", primary: true, metrics: [ACCURACY] },
    { slug: "extra", primary: false, metrics: [ACCURACY] },
  ],
};
export const LARGER_RUN = {
  first: { accuracy: 72, loss: 0.4 },
  second: { accuracy: null },
  extra: { accuracy: 84 },
};

export const PASSES = { passed: 14, tasks: 20 };
export const CLAIM = { stat: "mean", score: 0.75, spread: null, precision: 0.01, recomputed: null };

/** The board, and its rows in the order of `AGENTS`. */
export function exampleBoard(stat: View["stat"], interval: View["interval"] = "expanded") {
  const entries = AGENTS.map(({ name, runs }) => ({
    id: name,
    name,
    runs: runs.flatMap((values, task) =>
      values.map((accuracy) => ({
        task: TASKS[task]!.slug,
        results: accuracy === null ? null : { main: { accuracy } },
      })),
    ),
  }));
  const board = computeBoard({ stat, interval, tasks: TASKS, rules: RULES, entries });
  const rows = AGENTS.map(({ name }) => board.entries.find(({ id }) => id === name)!);
  return { ...board, rows, first: rows[0]! };
}
