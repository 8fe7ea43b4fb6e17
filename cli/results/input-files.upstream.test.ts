import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { buildBoard } from "@/lib/boards/build";
import { boardDataOf } from "@/lib/boards/from-results";
import { resultsSchema } from "@/lib/contracts/results";
import { readResults } from "@/lib/formats/results";
import { sharedPath } from "@/lib/formats/testing/shared";
import { filesAt } from "./input-files";

const upstream = (...parts) => sharedPath("upstream", ...parts);
const json = (file) => JSON.parse(readFileSync(upstream(file), "utf8"));
const filesIn = (folder) =>
  readdirSync(upstream(folder), { recursive: true })
    .map((name) => `${folder}/${name}`)
    .filter((file) => statSync(upstream(file)).isFile());

async function rowsOf(target) {
  const { results, notices } = await readResults(await filesAt(upstream(target)));
  expect(JSON.stringify([results, notices])).not.toMatch(/Users|\/home\//);
  const data = boardDataOf(resultsSchema.parse(results), null, { normalization: "none", floor: null });
  return buildBoard(data, { stat: "mean", interval: "expanded", seed: 1, track: null }).entries;
}

describe("Harbor", () => {
  const files = filesIn("harbor");
  const results = files.filter((file) => file.endsWith("/result.json"));
  const jobs = results.filter((file) => "stats" in json(file));
  const trials = results.filter((file) => !jobs.includes(file));

  test("the folder holds the jobs and trials that were counted", async () => {
    expect([jobs.length, trials.length]).toEqual([3, 25]);
    const rows = await rowsOf("harbor");
    expect(rows.flatMap(({ tasks }) => tasks.flatMap(({ runScores }) => runScores))).toHaveLength(25);
  });

  test.each(jobs)("%s gives the mean that it states", async (file) => {
    const [{ mean }] = Object.values(json(file).stats.evals)[0].metrics;
    const rows = await rowsOf(path.dirname(file));
    expect(rows).toMatchObject([
      { score: expect.closeTo(mean, 9), claims: [{ claimed: mean, differs: false }] },
    ]);
    expect(await rowsOf(file)).toEqual(rows);
  });

  test.each(trials)("%s gives its reward", async (file) => {
    const [row] = await rowsOf(path.dirname(file));
    expect(row.score).toBe(json(file).verifier_result?.rewards.reward ?? 0);
  });

  test.each(files.filter((file) => !results.includes(file)))("%s alone gets a reason", async (file) => {
    const reasons = [
      [/atif\/|trajectory/, "is an ATIF trajectory, which holds no score"],
      [/config\.json$/, "is a Harbor configuration"],
      [/verifier\//, "is one trial's verifier output"],
    ];
    const [, reason] = reasons.find(([pattern]) => pattern.test(file));
    await expect(rowsOf(file)).rejects.toThrow(reason);
  });
});

describe("Inspect", () => {
  const REFUSED = {
    "inspect/no-samples.json": "has no samples",
    "inspect/popularity-unscored.eval": "has not been scored",
  };
  const headerOf = (file) =>
    file.endsWith(".eval")
      ? JSON.parse(Buffer.from(unzipSync(readFileSync(upstream(file)))["header.json"]))
      : json(file);

  test.each(filesIn("inspect"))("%s gives its header's figure, or a reason", async (file) => {
    if (REFUSED[file]) return expect(rowsOf(file)).rejects.toThrow(REFUSED[file]);
    const { value } = headerOf(file).results.scores[0].metrics.accuracy;
    expect(await rowsOf(file)).toMatchObject([
      { score: expect.closeTo(value, 9), claims: [{ claimed: value, differs: false }] },
    ]);
  });

  test("the whole folder gives a row for each model, and one log in two formats counts once", async () => {
    const runs = (await rowsOf("inspect")).map(
      ({ tasks }) => tasks.flatMap(({ runScores }) => runScores).length,
    );
    expect(runs.sort((a, b) => a - b)).toEqual([1, 4, 16]);
  });
});

test.each(filesIn("metr"))(
  "%s gives METR's means, and no rank to the two entries that lack tasks",
  async (file) => {
    const rows = await rowsOf(file);
    const scoreOf = (name) => rows.find(({ entry }) => entry === name).score;
    expect(scoreOf("human")).toBeCloseTo(0.7034, 4);
    expect(scoreOf("o1 (2 h)")).toBeCloseTo(0.3304, 4);
    expect(rows).toHaveLength(11);
    expect(rows.filter(({ rank }) => rank === null).map(({ entry, score }) => [entry, score])).toEqual([
      ["Claude 3.5 Sonnet (New) (30 min)", null],
      ["Claude 3.5 Sonnet (New) (8 h)", null],
    ]);
  },
);
