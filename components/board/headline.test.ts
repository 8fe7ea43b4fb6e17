import { expect, test } from "vitest";
import { headline } from "./headline";

const row = (entry, rank, scores, more = {}) => ({
  id: entry,
  entry,
  rank,
  score: rank && scores.reduce((total, score) => total + score, 0) / scores.length,
  hasResult: true,
  pending: null,
  people: null,
  aggregates: null,
  low: null,
  high: null,
  tasks: scores.map((score, index) => ({ task: `task-${index}`, runScores: [score] })),
  ...more,
});

const REFERENCE = { kind: "reference-solution", label: "Reference solution", score: 1 };

const headlineOf = (entries, baselines = [REFERENCE], unit = "score") =>
  headline({ stat: "mean", interval: { method: "expanded" }, unit, baselines, entries });

function sentence(...given) {
  const { leader, text } = headlineOf(...given);
  return leader ? `${leader.entry} ${text}` : text;
}

const strong = row("strong", 1, [0.6, 0.7, 0.8, 0.9, 1]);

test("a lead is called only when the paired test calls it", () => {
  expect(sentence([strong, row("weak", 2, [0.5, 0.6, 0.7, 0.8, 0.8])])).toBe(
    "strong leads with a mean of 0.800, which is 0.200 short of the reference solution; a rough paired test on 5 tasks puts it ahead of weak.",
  );
  expect(sentence([strong, row("uneven", 2, [0.9, 0.9, 0.8, 0.7, 0.6])])).toContain(
    "on 5 tasks it cannot be told apart from uneven.",
  );
  expect(sentence([row("a", 1, [0.9]), row("b", 2, [0.1])])).toContain(
    "too few tasks to test its lead over b.",
  );
});

test("the short answer on a lead agrees with the sentence", () => {
  const leadOver = (...rest) => headlineOf([strong, ...rest]).lead;
  const total = (high) => ({ ...row("paper", 2, [], { aggregates: {}, high }), score: 0.5 });
  expect(leadOver(row("weak", 2, [0.5, 0.6, 0.7, 0.8, 0.8]))).toBe("rough");
  expect(leadOver(row("uneven", 2, [0.9, 0.9, 0.8, 0.7, 0.6]))).toBe("close");
  expect([leadOver(total(0.9)), leadOver(total(0.6))]).toEqual(["overlapping", "untested"]);
  expect([leadOver({ ...strong, entry: "twin" }), leadOver()]).toEqual(["tied", "alone"]);
  const many = (name, rank, level) =>
    row(
      name,
      rank,
      Array.from({ length: 12 }, (_, at) => level + (at % rank) / 50),
    );
  expect(headlineOf([many("a", 1, 0.9), many("b", 2, 0.2)]).lead).toBe("tested");
});

test("a tie has no single leader", () => {
  const tied = (name) => ({ ...strong, entry: name });
  expect(sentence([strong, tied("twin")])).toContain("ties for the lead with twin,");
  expect(sentence([strong, tied("twin"), tied("triplet")])).toContain("ties for the lead with 2 others,");
});

test("the reference is met, passed or absent", () => {
  expect(sentence([row("a", 1, [1.0001])])).toContain("level with the reference solution");
  expect(sentence([row("a", 1, [1.25])])).toContain("0.250 above the reference solution");
  expect(sentence([strong], [])).toBe("strong has the only ranked result: a mean of 0.800.");
});

test("an entry with no rank or no valid result never leads", () => {
  expect(sentence([])).toBe("No agent is on this board yet.");
  expect(sentence([row("a", null, [], { pending: { runs: 15, final: 2 } })])).toContain("runs are under way");
  expect(sentence([row("a", null, [0.9])])).toContain("No agent has the results that this statistic needs");
  expect(sentence([row("a", 1, [0], { hasResult: false })])).toBe("No entry has left a valid result yet.");
});

test("people are a row, and never the best agent", () => {
  const people = row("experts", 1, [1, 1, 1, 1, 0.9], { people: { n: 5 } });
  const line = { kind: "timed-attempts", label: "experts", score: 0.98, human: true };
  const agents = [{ ...strong, rank: 2 }, row("weak", 3, [0.1, 0.2, 0.1, 0.2, 0.3])];
  expect(sentence([people, ...agents], [REFERENCE, line], "percent")).toMatch(
    /^strong leads the agents with a mean of 80.0%, which is 18.0 points short of the human result;/,
  );
  expect(sentence([people])).toBe("No agent is on this board yet.");
});

test("published scores for each task are tested, and bare totals are not", () => {
  const published = (entry, rank, scores, more) => ({
    ...row(entry, rank, scores, { aggregates: {}, ...more }),
    tasks: scores.map((score, index) => ({ task: `task-${index}`, score, runScores: [] })),
  });
  const total = (entry, rank, score, more) => ({ ...published(entry, rank, [], more), score });
  expect(sentence([strong, published("paper", 2, [0.5, 0.6, 0.7, 0.8, 0.8])])).toContain("ahead of paper");

  const second = total("b", 2, 0.6, { low: 0.5, high: 0.7 });
  expect(sentence([total("a", 1, 0.75, { low: 0.65, high: 0.85 }), second], [])).toBe(
    "a leads with a mean of 0.750; its interval overlaps the interval of b, and the published figures allow no paired test.",
  );
  expect(sentence([total("a", 1, 0.65), second])).toContain("that is within the interval of b,");
  expect(sentence([total("a", 1, 0.75), second])).toContain("allow no paired test of its lead over b.");
});

test("a score above people's is qualified unless the paired test bears it out", () => {
  const against = (scores) => {
    const people = row("experts", 2, scores, { people: { n: 5 } });
    return sentence([strong, people], [{ id: "experts", human: true, score: people.score }]);
  };
  expect(against([0.9, 0.9, 0.8, 0.7, 0.6])).toContain(
    "above the human result (no paired test confirms that).",
  );
  expect(against([0.5, 0.6, 0.7, 0.8, 0.8])).toContain("above the human result.");
});

test("namesakes are told apart", () => {
  const twin = row("strong", 2, [0.5, 0.6, 0.7, 0.8, 0.8], { id: "twin", model: "small" });
  expect(sentence([{ ...strong, model: "large" }, twin])).toMatch(/^strong \(large\) .* strong \(small\)\.$/);
});
