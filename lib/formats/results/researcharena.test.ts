import { expect, test } from "vitest";
import { PAPER_LIMITS } from "@/lib/contracts/papers";
import { tarGz } from "../bundle/testing/archives";
import { readResults } from "./index";
import { scrubPaper } from "./scrub-paper";
import { asBytes, inputFiles, read, refusalOf, scoresOf } from "./testing/files";
import { LATEX, paperFolder, review } from "./testing/folders";

const PANEL = [review("Cy", 8), review("Al", 2), review("Bo", 4, { scores: {} })];
const ONE = "papers/scout/sorting_trial1";

test("a paper's score is the mean of its reviews, whatever is stored beside them, and 0 is a score", async () => {
  const { format, entries, notices } = await read({
    ...paperFolder(ONE, [], { "reviews.json": { reviews: PANEL, avg_score: 6 } }),
    ...paperFolder("papers/scout/sorting_trial2", [review("Al", 0), review("Bo", 0)]),
    ...paperFolder("papers/scout/sorting_trial3", [review("Al", 6), review("Bo", null)]),
    "papers/scout/tree_search_trial1/idea.json": { title: "Never written" },
  });
  expect([format, entries.length, entries[0].name]).toEqual(["papers", 1, "scout"]);
  expect(scoresOf(entries[0])).toEqual([
    ["sorting", 14 / 3],
    ["sorting", 0],
    ["sorting", 6],
    ["tree_search", null],
  ]);
  expect(entries[0].runs.map(({ status }) => status)).toEqual(["graded", "graded", "graded", "failed"]);
  expect(entries[0].runs[0].paper).toMatchObject({
    ...{ format: "latex", text: LATEX, outsideReview: null },
    reviews: [
      { reviewer: "Al", overall: 2, dimensions: { novelty: 5, "results-integrity": 7 } },
      { reviewer: "Bo", overall: 4, summary: "Bo has read it.", weaknesses: ["One seed."] },
      { reviewer: "Cy", overall: 8 },
    ],
  });
  expect(notices).toEqual([
    expect.stringMatching(/^1 paper had no review with a score.*tree_search_trial1/),
    expect.stringMatching(/^1 paper had a reviewer who gave no score.*sorting_trial3/),
    expect.stringMatching(/^1 paper had a stored average.*sorting_trial1/),
    expect.stringMatching(/^1 review rated no dimension/),
  ]);
});

test("a paper's code and results are never opened, and an archive reads as its folder does", async () => {
  const files = paperFolder(ONE, PANEL, {
    "exp/result.json": "{",
    "exp/x_trial1/idea.json": "{",
    "a.zip": "PK",
  });
  const opened = [];
  const { results } = await readResults(inputFiles(files, opened));
  expect(opened.sort()).toEqual([`${ONE}/paper.tex`, `${ONE}/reviews.json`]);
  expect((await read({ "papers.tgz": tarGz(asBytes(files)) })).entries).toEqual(results.entries);
});

test("tokens, keys, e-mail addresses and home folders are not kept", async () => {
  const key = `sk-proj-${"Zq8x".repeat(12)}`;
  const assessment = "The claims outrun the evidence. ".repeat(8).trim();
  const { entries } = await read(
    paperFolder(ONE, [review("Al", 4, { integrity_check: `/home/hana/run.py has ${key}` })], {
      "paper.tex": String.raw`\author{\{ann,bo\}@lab.example, cy.d+x@mail.example.org} mAP@0.5 and Recall@10`,
      "stanford_review.json": {
        ...{
          token: "opensesame",
          raw_text: "the whole page",
          overall_score: 5.7,
          paper_title: "On\nsorting",
        },
        sections: {
          summary: "See ?t=opensesame",
          overall_assessment: `${assessment}\n \nMail help@x.example`,
        },
      },
    }),
  );
  const { paper } = entries[0].runs[0];
  expect(JSON.stringify(entries)).not.toMatch(/opensesame|whole page|hana|Zq8x|example/);
  expect(paper.text).toBe(String.raw`\author{[e-mail address], [e-mail address]} mAP@0.5 and Recall@10`);
  expect(paper.title).toBe("On sorting");
  expect(paper.outsideReview).toMatchObject({ overall: 5.7, sections: [{ text: assessment }] });
  expect(scrubPaper(paper)).toEqual(paper);
});

test("a long paper is cut, with a notice, and text that no database stores is mended", async () => {
  const { entries, notices } = await read(
    paperFolder(ONE, [review("Al", 4, { summary: "a\0b\ud800" })], { "paper.tex": "😀".repeat(150_000) }),
  );
  const { text, reviews } = entries[0].runs[0].paper;
  expect([text.length, reviews[0].summary]).toEqual([PAPER_LIMITS.textChars, "a\ufffdb\ufffd"]);
  expect(notices).toEqual([expect.stringMatching(/cut to 200,000 characters/)]);
});

test.each([
  [
    paperFolder(ONE, [review("Al", "8")]),
    /sorting_trial1\/reviews.json, review 1: "overall_score" must be a number/,
  ],
  [
    paperFolder(ONE, [review("Al", 4, { scores: { clarity: 70 } })]),
    /"clarity" must be a number from 0 to 10/,
  ],
  [paperFolder(ONE, Array(8).fill(review("Al", 4))), /^too-large.*8 reviews/],
  [paperFolder(ONE, "none"), /needs "reviews", a list/],
  [paperFolder(ONE, [], { "reviews.json": '{"reviews": [' }), /reviews.json is cut short/],
  [paperFolder("sorting_trial1", PANEL), /does not say which agent.*name for the entry/],
  [paperFolder("papers/sorting", PANEL), /Give the paper's folder, named TOPIC_trialN/],
])("a faulty folder of papers is refused: %#", async (files, message) => {
  expect(await refusalOf(files)).toMatch(message);
});
