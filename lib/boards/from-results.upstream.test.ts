import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTable } from "@/lib/formats/results/table";
import { sharedPath } from "@/lib/formats/testing/shared";
import { buildBoard } from "./build";
import { boardDataOf } from "./from-results";

const read = (path) => readFileSync(sharedPath(path));
const vectors = JSON.parse(read("vectors/scoring.json").toString()).paperbench;
const { results } = readTable(read("published/paperbench-runs.csv"), "paperbench-runs.csv");
const data = boardDataOf(results, null, { normalization: "none", floor: null });

test.each(["mean", "median", "iqm", "best@3"])("PaperBench's runs, read as a table, give its %s", (stat) => {
  const { entries } = buildBoard(data, { stat, interval: "expanded", track: null });
  expect(entries.map(({ entry }) => entry).sort()).toEqual(Object.keys(vectors).sort());
  for (const { entry, score, low, high } of entries) {
    const { [stat]: expected, [`${stat}Expanded`]: bounds } = vectors[entry];
    expect(score).toEqual(expected === null ? null : expect.closeTo(expected, 6));
    if (!bounds) continue;
    const error = Math.max(Math.abs(low - bounds[0]), Math.abs(high - bounds[1]));
    expect(error).toBeLessThanOrEqual(0.05 * (bounds[1] - bounds[0]));
  }
});
