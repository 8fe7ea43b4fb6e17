import { expect, test } from "vitest";
import { buildBoard } from "@/lib/boards/build";
import { boardDataOf } from "@/lib/boards/from-results";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import { readTable } from "@/lib/formats/results/table";
import { widthOf } from "../terminal/table";
import { describeBoard } from "./describe";

const LONG = "an agent with a rather long name/and-its-model-2025 (variant B)";
const runs = (entry, scores) => scores.map((score, task) => `${entry},t${task},1,${score},1.5`);

function lines(width) {
  const table = [
    "entry,task,run,score,cost_usd",
    ...runs(LONG, [5, 6, 7, 8, 9]),
    ...runs("研究者", [1, 2, 1, 2, 3]),
    ...runs("few", [9]),
  ];
  const references = ["task,reference,baseline", ...[0, 1, 2, 3, 4].map((task) => `t${task},10,2`)];
  const data = boardDataOf(
    readTable(Buffer.from(table.join("\n")), "runs.csv").results,
    readReferenceTable(Buffer.from(references.join("\n")), "ref.csv").rows,
    { normalization: "ratio", floor: null },
  );
  return describeBoard(buildBoard(data, { stat: "best@1", interval: "expanded", track: null }), width);
}

test("a model is shown only where the entry's name does not say it", () => {
  const headerWith = (model) => {
    const { results } = readTable(
      Buffer.from(`entry,task,run,score,model\nscout (m1),t,1,1,${model}`),
      "runs.csv",
    );
    const data = boardDataOf(results, null, { normalization: "none", floor: null });
    return describeBoard(buildBoard(data, { stat: "mean", interval: "expanded", track: null }), Infinity)[2];
  };
  expect(headerWith("acme/m1")).not.toContain("Model");
  expect(headerWith("acme/m2")).toContain("Model");
});

test("the table shows each figure, and the notes say what it rests on", () => {
  const shown = lines(Infinity);
  expect(shown.slice(2, 5).map((line) => line.trim().split(/ {2,}/).join("|"))).toEqual([
    "Rank|Range|Entry|Best@1|95% interval|Mean|Complete|Improved|vs baseline|vs reference|Runs|Cost/run",
    `1|1|${LONG}|0.700|[0.520, 0.880]|0.700|100.0%|100.0%|ahead|behind|5|$1.50`,
    "2|2|研究者|0.180|[0.100, 0.280]|0.180|100.0%|20.0%|unclear|behind|5|$1.50",
  ]);
  expect(shown).toEqual(
    expect.arrayContaining([
      "Baseline: 0.200",
      "Reference: 1.000",
      "Intervals: 95%, expanded bootstrap over tasks.",
      "Rough: it rests on only 5 tasks.",
      'Unranked, "few": No runs on 4 of the 5 tasks.',
    ]),
  );
  expect(widthOf(shown[4])).toBe(widthOf(shown[3]));
});

test.each([50, 80, 120])(
  "in %i columns it keeps the score, the interval, the mean and whole names",
  (width) => {
    const shown = lines(width);
    expect(Math.max(...shown.map(widthOf))).toBeLessThanOrEqual(width);
    const text = shown.join("\n");
    expect(text).toMatch(/0\.700 +\[0\.520, 0\.880\] +0\.700/);
    for (const word of LONG.split(/[ /-]/)) expect(text).toContain(word);
    expect(text).toContain("Too narrow to show:");
  },
);
