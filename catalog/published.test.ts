import { describe, expect, test } from "vitest";
import { compareOn } from "@/lib/boards/compare";
import { completePair } from "@/lib/boards/compare-sides";
import { figureOn, linesOn } from "@/lib/boards/views-lines";
import { mean, scoreRun } from "@/lib/scoring";
import { published, PUBLISHED } from "@/lib/formats/catalog/testing/published";

const near = (value, digits = 3) => expect.closeTo(value, digits);
const disagreeing = ({ entries }) =>
  entries.filter((row) => row.claims.some((claim) => claim.differs)).map((row) => row.id);

const [gym, paperbench, codeDev, aarri, arena] = PUBLISHED.map(published);

test("every row has a source with an address, a date and a track", () => {
  const entries = [gym, paperbench, codeDev, aarri, arena].flatMap((benchmark) => benchmark.entries);
  expect(entries).toHaveLength(36);
  expect(entries.filter(({ outside, track }) => !(outside.source.url && outside.date && track))).toEqual([]);
});

describe("ResearchGym", () => {
  const best = gym.board();

  test("the baselines handed to the agent score 0.948, above every row", () => {
    expect(best.tasks.map((task) => task.baseline)).toEqual(
      [0.988, 0.986, 0.976, 0.96, 0.828].map((v) => near(v)),
    );
    expect(best.baselines).toMatchObject([
      { kind: "baseline", score: near(0.948), human: false },
      { kind: "published-result", score: 1, human: true },
    ]);
    expect(best.baselines[0].sources[0].note).toContain("third-party conversion");
    expect(Math.max(...best.entries.map((row) => row.score ?? row.mean))).toBeLessThan(0.948);
  });

  test("it has 41 sub-tasks, and its columns that are means have the references of their parts", () => {
    const subtasks = gym.tasks.flatMap((task) => task.subtasks);
    expect(subtasks).toHaveLength(41);
    const reference = (subtask, metric) =>
      subtasks.find(({ slug }) => slug === subtask).metrics.find(({ slug }) => slug === metric).reference;
    const ner = ["classification-ner-sofc", "classification-ner-matscholar"];
    for (const f1 of ["macro-f1", "micro-f1"]) {
      const both = near(mean(ner.map((subtask) => reference(subtask, `${f1}-test`))), 9);
      expect(ner.map((subtask) => reference(subtask, `${f1}-both`))).toEqual([both, both]);
    }
    expect(reference("reid-clip", "i2tr-1-both")).toBeCloseTo(
      mean([reference("reid-clip", "avg"), reference("qgs-blip-base", "base2flickr-i2tr-1")]),
    );
  });

  test("a best of three is never ranked against single runs", () => {
    expect(best.entries.filter((row) => row.rank !== null)).toMatchObject([
      { entry: "RG-Agent", score: near(0.763), mean: near(0.394), completion: near(0.265), costUsd: 4.31 },
    ]);
    expect(best.rows["rg-agent"].improvementRate).toBeCloseTo(1 / 15, 9);
    expect(gym.board("mean").entries).toMatchObject([
      { entry: "Codex", score: near(0.621), completion: near(0.626), budget: { hours: 24, usd: 20 } },
      { id: "rg-agent-hint", score: near(0.533), budget: { hours: null, usd: null } },
      { entry: "RG-Agent", score: near(0.394), budget: { hours: 12, usd: 10 } },
      { entry: "Claude Code", score: near(0.24), completion: near(0.432) },
      { id: "rg-agent-async", score: near(0.132) },
    ]);
    expect(disagreeing(best)).toEqual([]);
  });

  test("the printed raw values give the published scores, but for continual learning", () => {
    const [{ tasks, raw }] = gym.entries[0].outside.reported.stats;
    const [first, ...others] = gym.tasks.map((task) => scoreRun(task, raw[task.slug], gym.rules).score);
    expect([first, tasks["continual-learning"]]).toEqual([near(0.9217, 4), 0.9429]);
    expect(others).toEqual(gym.tasks.slice(1).map(({ slug }) => near(tasks[slug])));
  });
});

describe("PaperBench", () => {
  const board = paperbench.board();

  test("two rows disagree with their published totals, and one has only its total", () => {
    expect(disagreeing(board)).toEqual(["basic-claude-3-5-sonnet", "basic-gemini-2-0-flash"]);
    expect(board.rows["basic-claude-3-5-sonnet"]).toMatchObject({
      score: near(0.198),
      claims: [{ claimed: 0.21 }],
    });
    expect(board.entries[0]).toMatchObject({ score: 0.26, low: null, runs: 0, claims: [{ computed: null }] });
  });

  test("Gemini's published total is that of its first two runs on each paper", () => {
    const { tasks, score } = board.rows["basic-gemini-2-0-flash"];
    expect([score, mean(tasks.flatMap(({ runScores }) => runScores.slice(0, 2)))]).toEqual([
      near(0.045),
      near(0.032),
    ]);
  });

  test.each(["mean", "best@3"])("the result of people on 3 papers is no line under %s", (stat) => {
    expect(paperbench.board(stat)).toMatchObject({
      baselines: [],
      humanResults: [
        { score: 0.414, beside: [{ score: 0.266 }], apart: expect.stringContaining("3 of the 20") },
      ],
    });
  });

  test("the comparison that opens first passes over the leader, which has only a total", () => {
    expect(completePair([], board)).toEqual(["iterative-o1-high-24h", "basic-claude-3-5-sonnet"]);
    expect(completePair([], aarri.board())).toEqual(
      aarri
        .board()
        .entries.slice(0, 2)
        .map(({ id }) => id),
    );
  });

  test("Code-Dev has the same papers and its one row", () => {
    const titles = ({ tasks }) => tasks.map(({ slug, title }) => [slug, title]);
    expect(titles(codeDev)).toEqual(titles(paperbench));
    expect(codeDev.board()).toMatchObject({
      unit: "percent",
      entries: [{ rank: 1, score: 0.434, low: null }],
    });
  });
});

test("AARRI's rows are pooled over tasks, and each that disagrees with its total says why", () => {
  const board = aarri.board();
  expect(board.entries.slice(0, 3)).toMatchObject([
    { rank: 1, score: near(56 / 82, 9), low: near(0.576), high: near(0.7735), intervalMethod: "wilson" },
    { rank: 2, score: near(51 / 82, 9), claims: [{ claimed: 0.622, differs: false }] },
    { rank: 2, score: near(51 / 82, 9), claims: [{ claimed: 0.646, differs: true }] },
  ]);
  expect(disagreeing(board).filter((id) => id.startsWith("hermes"))).toHaveLength(5);
  expect(disagreeing(board).filter((id) => board.rows[id].notes.length === 0)).toEqual([]);
  expect([board.baselines, board.humanResults]).toEqual([[], []]);
});

describe("ResearchArena", () => {
  const board = arena.board();
  const agents = board.entries.slice(0, 3);
  const measure = (key) => agents.map((row) => row.measures.find(({ measure }) => measure === key).score);

  test("peer review comes from the single reviews, and is below the manuscript-only score", () => {
    expect(agents.map((row) => row.score)).toEqual([4.598, 4.547, 3.385].map((v) => near(v)));
    expect(measure("manuscript-only")).toEqual([5.45, 4.93, 4.24].map((v) => near(v, 2)));
    expect(["codex", "claude", "kimi"].map((by) => mean(measure(`review-by-${by}`)))).toEqual(
      [2.9, 3.9, 5.7].map((v) => near(v, 1)),
    );
    expect(disagreeing(board)).toEqual(["codex"]);
    const papers = agents.flatMap((row) => row.tasks.flatMap((task) => task.runScores));
    expect([papers.length, Math.min(...papers), Math.max(...papers)]).toEqual([117, 0, 6]);
  });

  test("a published mean is never set against an agent's Best@3", () => {
    const best = arena.board("best@3");
    const fars = (on) => figureOn(on, "manuscript-only")(on.rows.fars)?.score;
    expect([fars(board), fars(best)]).toEqual([5.06, undefined]);
    const [[{ sentence: byMean }], [{ sentence: byBest }]] = [board, best].map(
      (on) => compareOn(on, arena.about, ["claude-code", "iclr-accepted"]).pairs,
    );
    expect(byMean).toMatch(/5\.590 for Accepted .* against 5\.4\d+ for Claude Code/);
    expect(byBest).toContain("Claude Code (Opus 4.6) has no figure of the same kind");
  });

  test("two human results by one measure are set against each other", () => {
    const [{ sentence }] = compareOn(board, arena.about, ["iclr-accepted", "iclr-rejected"]).pairs;
    expect(sentence).toMatch(/5\.340 for Rejected .* against 5\.590 for Accepted/);
  });

  test.each(["mean", "median"])(
    "ICLR's recommendation rates are lines beside the agents' under the %s",
    (stat) => {
      expect(linesOn(arena.board(stat), "recommended").map(({ score }) => score)).toEqual([
        0.76, 0.597, 0.52,
      ]);
    },
  );

  test("people's papers are set against the manuscript-only score alone, and FARS is not among them", () => {
    expect(board.baselines).toEqual([]);
    expect(board.humanResults.map(({ measure, score }) => [measure, score])).toEqual(
      [5.59, 5.42, 5.34].map((score) => ["manuscript-only", score]),
    );
    expect(board.rows.fars).toMatchObject({ rank: null, people: null, measures: [{ score: 5.06 }, {}] });
  });
});
