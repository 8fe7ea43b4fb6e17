import { expect, test } from "vitest";
import { RATIO, metric, subtask } from "@/lib/scoring/testing/boards";
import { ALL, humanResult, outside, PANEL, viewed } from "./testing/viewed";
import { apartFrom, linesOn, linesOver, subtaskMark } from "./views-lines";

const VISION = ALL.slice(0, 3);
const scores = (lines) => Object.fromEntries(lines.map(({ id, score }) => [id, Number(score.toFixed(6))]));
const withResults = (humanResults, options = {}) => viewed({}, { about: { humanResults }, ...options }).board;
const metricOf = (data, task) => data.tasks[task].subtasks[0].metrics[0];

test.each(["mean", "median", "iqm", "best@2"])(
  "over all tasks under %s they are the board's own lines",
  (stat) => {
    const { board } = viewed(
      { people: ALL.map((_, task) => [0.1 * task, 0.8]) },
      {
        stat,
        about: { humanResults: [humanResult()] },
        fields: { people: outside({ people: { n: 3, vouched: true } }) },
        edit: (data) => (metricOf(data, 0).baseline = 0.85),
      },
    );
    expect(board.baselines).toHaveLength(4);
    expect(scores(linesOver(board, ALL, stat))).toEqual(scores(board.baselines));
  },
);

test("a category has its own baseline and people's score, and not the whole board's human result", () => {
  const { board } = viewed(
    { people: [0.2, 0.4, 0.6, 1, 1, 1], unvouched: ALL.map(() => 1) },
    {
      about: { humanResults: [humanResult(), humanResult({ slug: "seers", tasks: VISION, score: 0.3 })] },
      fields: {
        people: outside({ people: { n: 3, vouched: true } }),
        unvouched: outside({ people: { n: 3, vouched: false } }),
      },
      edit: (data) => (metricOf(data, 0).baseline = 0.85),
    },
  );
  expect(scores(linesOver(board, VISION, "mean"))).toEqual({
    baseline: 0.45,
    reference: 0.9,
    seers: 0.3,
    people: 0.4,
  });
  expect(scores(linesOver(board, ALL.slice(3), "mean"))).toEqual({
    baseline: 0.25,
    reference: 0.9,
    people: 1,
  });
});

test("a baseline that lacks a task is a line only where that task is not counted", () => {
  const { board } = viewed({}, { edit: (data) => (metricOf(data, 5).baseline = null) });
  expect(scores(linesOver(board, VISION, "mean"))).toHaveProperty("baseline", 0.25);
  expect(scores(linesOver(board, ALL, "mean"))).not.toHaveProperty("baseline");
});

test("a result by another measure is on that measure alone, and only under its own statistic", () => {
  const results = [humanResult({ measure: "style", tasks: null, stat: "mean", score: 5.59 })];
  const board = withResults(results);
  expect(scores(linesOn(board, "style"))).toEqual({ experts: 5.59 });
  expect(scores(linesOn(board, "score"))).toEqual({ baseline: 0.25, reference: 0.9 });
  expect(linesOn(board, "constructor")).toEqual([]);
  expect(scores(linesOver(board, ALL, "mean"))).not.toHaveProperty("experts");
  expect(linesOn(withResults(results, { stat: "best@3" }), "style")).toEqual([]);
});

test("people's figures for a panel are lines if they cover every task, and apart if not", () => {
  const figures = { style: { value: 0.724, spread: null, of: null } };
  const whole = withResults([humanResult({ figures })]);
  expect(scores(linesOn(whole, "style"))).toEqual({ experts: 0.724 });
  expect(apartFrom(whole, PANEL)).toEqual([]);

  const part = withResults([humanResult({ figures, tasks: null })]);
  expect(linesOn(part, "style")).toEqual([]);
  expect(apartFrom(part, PANEL)).toMatchObject([{ figures: [{ label: "Style", score: 0.724 }] }]);
});

test("a sub-task's baseline is on the board's scale, and missing where it cannot be", () => {
  const loss = metric({ slug: "loss", direction: "lower", baseline: 0.5, reference: 0.25 });
  const extra = (second) => subtask("extra", [loss, metric(second)], false);
  expect(subtaskMark(extra({ baseline: 8, reference: 10 }), "baseline", RATIO)).toBeCloseTo(0.65);
  expect(subtaskMark(extra({ reference: 10 }), "baseline", RATIO)).toBeNull();
  expect(subtaskMark(extra({ baseline: 8 }), "reference", RATIO)).toBeNull();
});
