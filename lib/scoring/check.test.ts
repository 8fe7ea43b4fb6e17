import { expect, test } from "vitest";
import { checkRules, problemsOfTask } from "./index";
import { GAP, metric, NONE, RATIO, subtask, task } from "./testing/boards";

const taskOf = (...subtasks) => ({ slug: "t", subtasks });

test.each([
  [{}, RATIO, "reference is missing"],
  [{ reference: 0 }, RATIO, "reference must be above 0"],
  [{ reference: NaN }, RATIO, "reference is missing"],
  [{ reference: 1, cap: 0 }, RATIO, "cap must be"],
  [{ reference: 1 }, GAP, "baseline is missing"],
  [{ reference: 1, baseline: 1 }, GAP, "reference (1) must be higher than the baseline (1)"],
  [{ reference: 2, baseline: 1, direction: "lower" }, GAP, "reference (2) must be lower"],
  [{ direction: "lower" }, NONE, "direction is lower"],
  [{ meanOf: [] }, NONE, "meanOf must name at least one"],
  [{ meanOf: ["score"] }, NONE, "meanOf names the metric itself"],
  [{ meanOf: ["other"] }, NONE, 'meanOf names "other", which is not a metric'],
])("%j under %j: %s", (rule, rules, problem) => {
  expect(problemsOfTask(task("t", rule), rules)).toEqual([
    expect.stringContaining(`Task "t", sub-task "main", metric "score": ${problem}`),
  ]);
});

test("a mean may not repeat a part, nest, or mix directions", () => {
  const metrics = [
    metric({ slug: "a" }),
    metric({ slug: "loss", direction: "lower", scored: false }),
    metric({ slug: "twice", meanOf: ["a", "a"] }),
    metric({ slug: "nested", meanOf: ["twice"] }),
    metric({ slug: "mixed", meanOf: ["a", "loss"] }),
  ];
  expect(problemsOfTask(taskOf(subtask("s", metrics)), NONE)).toEqual([
    expect.stringMatching(/"twice".*more than once/),
    expect.stringMatching(/"nested".*itself a mean/),
    expect.stringMatching(/"mixed".*direction differs/),
  ]);
});

test("only the scored metrics of primary sub-tasks need a reference", () => {
  const main = subtask("main", [metric({ reference: 1 }), metric({ slug: "time", scored: false })]);
  const extra = subtask("extra", [metric()], false);
  expect(problemsOfTask(taskOf(main, extra), RATIO)).toEqual([]);
  expect(problemsOfTask(taskOf({ ...main, primary: false }, extra), RATIO)).toEqual([
    expect.stringContaining('sub-task "extra"'),
  ]);
});

test("empty and repeated parts are all reported", () => {
  expect(problemsOfTask(taskOf(), NONE)).toEqual(['Task "t": subtasks is empty.']);
  const unscored = metric({ scored: false });
  expect(problemsOfTask(taskOf(subtask("s", []), subtask("s", [unscored, unscored])), NONE)).toEqual([
    expect.stringContaining('subtasks has "s" more than once'),
    expect.stringContaining("metrics is empty"),
    expect.stringContaining("at least one scored metric"),
    expect.stringContaining('metrics has "score" more than once'),
  ]);
});

test("a hosted gap board needs a floor, and a ratio board's is 0", () => {
  for (const rules of [GAP, RATIO, NONE, { ...RATIO, floor: 0 }]) expect(checkRules(rules)).toEqual([]);
  expect(checkRules({ ...GAP, floor: null })).toEqual([expect.stringContaining("floor must be set")]);
  expect(checkRules({ ...RATIO, floor: -1 })).toEqual([expect.stringContaining("floor is 0")]);
  expect(checkRules({ ...NONE, floor: NaN })).toEqual([expect.stringContaining("finite")]);
});
