import { expect, test } from "vitest";
import { compareOn } from "./compare";
import { completePair, splitIds } from "./compare-sides";
import { ALL, humanResult, outside, paper, viewed } from "./testing/viewed";

const LOW = [0.1, 0.3, 0.5, 0.7, 0.2, 0.6];
const HIGH = [0.2, 0.5, 0.6, 0.9, 0.3, 0.8];
const MIXED = [0.3, 0.2, 0.6, 0.5, 0.3, 0.5];

function compare(ids, scores, options = {}) {
  const { board, about } = viewed(scores, options);
  const compared = compareOn(board, about, ids);
  return { ...compared, ...compared.pairs[0], whole: board };
}

test("the paired test tells apart two entries whose own intervals overlap", () => {
  const { sides, comparison, sentence, tasks, notes } = compare(["high", "low"], { high: HIGH, low: LOW });
  expect(sides[0].low).toBeLessThan(sides[1].high);
  expect(comparison).toMatchObject({ difference: expect.closeTo(0.15), verdict: "ahead", tasks: 6 });
  expect(sentence).toBe(
    "high is ahead of low: the difference in mean is +0.150 over 6 shared tasks (95% interval +0.100 to +0.200). With so few tasks, this verdict is rough.",
  );
  expect(tasks[1]).toEqual({ task: "t1", a: 0.5, b: 0.3, difference: expect.closeTo(0.2) });
  expect(notes).toEqual([]);
});

test("the other verdicts, and percentages as points", () => {
  const scores = { high: HIGH, low: LOW, mixed: MIXED };
  expect(compare(["low", "high"], scores, { unit: "percent" }).sentence).toMatch(
    /^low is behind high: .* −15\.0\spoints .*interval −20\.0 to −10\.0\spoints/,
  );
  expect(compare(["low", "mixed"], scores).sentence).toMatch(/^low and mixed cannot be told apart/);
});

test("under five shared tasks there is a difference and no verdict", () => {
  const { comparison, sentence, tasks } = compare(["high", "part"], { high: HIGH, part: LOW.slice(0, 4) });
  expect(comparison).toMatchObject({ verdict: null, low: null, tasks: 4 });
  expect(tasks.map(({ task }) => task)).toEqual(ALL.slice(0, 4));
  expect(sentence).toMatch(/no verdict .* 4 shared tasks, and a paired test needs at least 5/);
});

test.each(["mean", "median", "iqm", "best@2"])("under %s it agrees with the board's own verdicts", (stat) => {
  const runs = HIGH.map((score, task) => [score, LOW[task]]);
  const { pairs, whole } = compare(["a", "baseline", "reference"], { a: runs }, { stat });
  expect(pairs[0].comparison).toEqual(whole.entries[0].versusBaseline);
  expect(pairs[1].comparison).toEqual(whole.entries[0].versusReference);
  expect(pairs[2].sentence).toMatch(/^The baseline is behind the human result/);
});

test("a paper's scores by task are tested as runs with those scores would be", () => {
  const fields = { printed: paper({ mean: LOW }) };
  const { pairs } = compare(["high", "printed", "low"], { high: HIGH, printed: [], low: LOW }, { fields });
  expect(pairs[0].comparison).toEqual(pairs[1].comparison);
  expect(pairs[0].comparison.verdict).toBe("ahead");
});

test("totals get no paired test, and the sentence says why", () => {
  const fields = { a: paper({ mean: 0.5 }, 0.001), b: paper({ mean: 1 / 3 }, 0.001) };
  const { comparison, sentence } = compare(["a", "b"], { a: [], b: [] }, { fields });
  expect(comparison).toBeNull();
  expect(sentence).toMatch(/\+0\.167, but there is no paired test.*for each task.*intervals overlap/);
  expect(compare(["a", "b"], { a: [], b: [] }, { fields, stat: "iqm" }).sentence).toMatch(
    /cannot be compared/,
  );
});

test("a human result on some tasks is set against those tasks, under its own statistic, with no verdict", () => {
  const result = humanResult({
    ...{ tasks: ["t0", "t1"], scope: "2 of the 6 tasks", stat: "best@2" },
    beside: [{ label: "an older agent", score: 0.1 }],
  });
  const runs = HIGH.map((score) => [score, 0]);
  for (const ids of [
    ["a", "experts"],
    ["experts", "a"],
  ]) {
    const { comparison, sentence } = compare(ids, { a: runs }, { about: { humanResults: [result] } });
    expect(comparison).toBeNull();
    expect(sentence).toMatch(/^There is no verdict on a against Experts\. It covers 2 of the 6 tasks/);
    expect(sentence).toMatch(/0\.700 for Experts against 0\.350 for a and 0\.100 for an older agent\.$/);
  }
});

test("a human result by another measure is set against that measure, never the score", () => {
  const about = { humanResults: [humanResult({ measure: "style", tasks: null, score: 5.5 })] };
  const fields = { a: outside({ figures: { style: { value: 4.25, spread: null, of: null } } }) };
  const { sentence } = compare(["a", "experts"], { a: HIGH }, { about, fields });
  expect(sentence).toMatch(/measured another way .* 5\.500 for Experts against 4\.250 for a\.$/);
});

test("several pairs, unequal budgets and shared names are pointed out", () => {
  const twin = (hours, model) => ({
    name: "agent",
    model,
    ...outside({ budget: { hours, usd: null, hardware: null } }),
  });
  const fields = { a: twin(12, "small"), b: twin(24, "large") };
  const { pairs, notes, sides } = compare(["a", "b", "baseline"], { a: HIGH, b: LOW }, { fields });
  expect(pairs.map(({ a, b }) => [a, b].join())).toEqual(["a,b", "a,baseline", "b,baseline"]);
  expect(sides.map(({ label }) => label)).toEqual(["agent (small)", "agent (large)", "Baseline"]);
  expect(notes).toEqual([
    expect.stringMatching(/3 pairs .* no correction/),
    expect.stringMatching(/12\sh.*24\sh/),
  ]);
});

test("too few, too many and unknown sides are refused", () => {
  expect(() => compare(splitIds("a, a,"), { a: LOW })).toThrow(/2 to 8 different entries, and this names 1/);
  expect(() => compare([..."abcdefghi"], { a: LOW })).toThrow(/names 9/);
  expect(() => compare(["a", "constructor"], { a: LOW })).toThrow(/"constructor".*reference, baseline/);
});

test("with too few chosen, the leaders fill in, and an unranked entry comes last", () => {
  const { board } = viewed({ low: LOW, high: HIGH, part: [1] });
  expect(completePair([], board)).toEqual(["high", "low"]);
  expect(completePair(["high"], board)).toEqual(["high", "low"]);
  expect(completePair([], viewed({ low: LOW, part: [1] }).board)).toEqual(["low", "reference"]);
});
