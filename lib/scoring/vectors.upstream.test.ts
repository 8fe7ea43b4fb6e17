import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCsv } from "@/lib/exports/testing/read";
import { sharedPath } from "@/lib/formats/testing/shared";
import { mean, Summariser } from "./index";
import { board } from "./testing/boards";

const read = (path) => readFileSync(sharedPath(path), "utf8");
const vectors = JSON.parse(read("vectors/scoring.json"));

function scoresByEntry(path, scoreOf) {
  const records = readCsv(read(path));
  const distinct = (column) => [...new Set(records.map((record) => record[column]))];
  const runs = (entry, task) =>
    records
      .filter(
        (record) => record.entry === entry && record.task === task && record.status !== "infrastructure",
      )
      .map(scoreOf);
  return Object.fromEntries(
    distinct("entry").map((entry) => [entry, distinct("task").map((task) => runs(entry, task))]),
  );
}

const reviews = (paper) => mean(["claude", "codex", "kimi"].map((by) => Number(paper[`review_by_${by}`])));
const papers = "published/researcharena-papers.csv";
const tables = {
  paperbench: scoresByEntry("published/paperbench-runs.csv", (run) =>
    run.status === "graded" ? Number(run.score) : null,
  ),
  researcharenaPeerReview: scoresByEntry(papers, reviews),
  researcharenaManuscriptOnly: scoresByEntry(papers, (paper) => Number(paper.manuscript_only)),
};

const rowOf = (table, name, stat) => board(tables[table], { stat }).entries.find((row) => row.entry === name);

function expectInterval({ low, high }, expected, table) {
  const allowed = table === "paperbench" ? 0.05 * (expected[1] - expected[0]) : 0.06;
  expect(Math.abs(low - expected[0])).toBeLessThanOrEqual(allowed);
  expect(Math.abs(high - expected[1])).toBeLessThanOrEqual(allowed);
}

describe.each(Object.keys(tables))("%s", (table) => {
  test.each(Object.entries(vectors[table]))("%s", (name, expected) => {
    for (const stat of ["mean", "median", "iqm", "best@3"]) {
      const row = rowOf(table, name, stat);
      expect(row.score).toEqual(expected[stat] === null ? null : expect.closeTo(expected[stat], 6));
      if (expected[`${stat}Expanded`]) expectInterval(row, expected[`${stat}Expanded`], table);
    }
  });
});

test.each(vectors.paired)("$a against $b", ({ a, b, stat, difference, expanded }) => {
  const table = a in tables.paperbench ? "paperbench" : "researcharenaPeerReview";
  const found = new Summariser({ stat, interval: "expanded" }).compare(
    rowOf(table, a, stat).tasks,
    rowOf(table, b, stat).tasks,
  );
  expect(found.difference).toBeCloseTo(difference, 6);
  expectInterval(found, expanded, table);
  // The PaperBench pair's lower bound is within sampling error of 0.
  if (table !== "paperbench") expect(found.verdict).toBe(expanded[0] > 0 ? "ahead" : "cannot be told apart");
});
