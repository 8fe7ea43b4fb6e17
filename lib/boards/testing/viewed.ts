import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { dataOf } from "@/lib/exports/testing/boards";
import { buildBoard } from "../build";

export const ALL = ["t0", "t1", "t2", "t3", "t4", "t5"];

export const outside = (fields) => ({
  outside: {
    ...{ source: null, date: null, budget: null, people: null },
    ...{ claims: [], reported: null, figures: {}, notes: [] },
    ...fields,
  },
});

/** Each statistic is a total, or a list of the tasks' scores. */
export const paper = (stats, passRatePrecision = null) =>
  outside({
    reported: {
      ...{ runsPerTask: null, completion: null, improvementRate: null, costUsd: null, hours: null },
      passRatePrecision,
      stats: Object.entries(stats).map(([stat, given]) => ({
        ...{ stat, categories: null, raw: null },
        total: Array.isArray(given) ? null : given,
        tasks: Array.isArray(given) ? Object.fromEntries(given.map((score, t) => [ALL[t], score])) : null,
      })),
    },
  });

export const humanResult = (fields = {}) => ({
  ...{ slug: "experts", label: "Experts", kind: "timed-attempts", n: 8, hours: 48, measure: "score" },
  ...{ score: 0.7, spread: null, stat: null, tasks: ALL, scope: "every task", beside: [], figures: {} },
  ...{ source: { label: "A paper", url: null, note: null }, note: null },
  ...fields,
});

export const PANEL = {
  ...{ slug: "reviews", title: "Reviews", about: "", unit: "score", range: null, source: null },
  measures: [
    { key: "style", label: "Style" },
    { key: "score", label: "The score" },
  ],
};

/** Six tasks in two categories of three, each with the baseline 0.25 and a paper's 0.9 for its reference. */
export function viewed(scores, { stat = "mean", interval = "expanded", about = {}, ...options } = {}) {
  const data = dataOf(scores, options);
  data.about = { ...NOTHING_PUBLISHED, unit: data.about.unit, panels: [PANEL], ...about };
  options.edit?.(data);
  return { board: buildBoard(data, { stat, interval, track: null }), about: data.about };
}
