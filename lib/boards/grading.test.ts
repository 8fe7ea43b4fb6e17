import { expect, test } from "vitest";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { badgeSvg } from "@/lib/exports/badge";
import { boardCsv } from "@/lib/exports/csv";
import { boardEmbed } from "@/lib/exports/embed";
import { boardLatex } from "@/lib/exports/latex";
import { boardSvg } from "@/lib/exports/svg";
import { runsAbout } from "@/lib/exports/testing/boards";
import { withGraderPanels } from "./grader-panels";
import { gradingNotes } from "./grading";
import { humanResult, PANEL, paper, viewed } from "./testing/viewed";
import { linesOn } from "./views-lines";

const HERE = { provenance: "runner", sandboxed: true };
const rowOf = (board, name) => board.entries.find(({ entry }) => entry === name);
const tests = (verdicts) => Object.entries(verdicts).map(([name, passed]) => ({ name, passed }));

test("a grader's tests are a run's sub-tasks, and leave its score alone", () => {
  const given = [
    tests({ b: true, a: true }),
    tests({ a: true, b: false, c: false, d: false }),
    tests({ a: true }),
  ];
  const edit = ({ entries: [{ runs }] }) => runs.forEach((run, at) => (run.tests = given[at]));
  const [task] = viewed({ agent: [[1, 0, null]] }, { edit }).board.entries[0].tasks;
  expect(task.runScores).toEqual(viewed({ agent: [[1, 0, null]] }).board.entries[0].tasks[0].runScores);
  expect(task.completion).toBeCloseTo((1 + 0.25 + 0) / 3, 12);
  expect(
    task.subtasks.filter(({ test }) => test).map(({ subtask, completion }) => [subtask, completion]),
  ).toEqual([
    ["a", 2 / 3],
    ["b", 1 / 3],
    ["c", 0],
    ["d", 0],
  ]);
});

test("every form of a board says who judged each kind of row, and what is unaudited or replaced", () => {
  const { board } = viewed(
    { ours: runsAbout(0.5), theirs: [], uploaded: runsAbout(0.2) },
    {
      about: { judge: "old-judge" },
      fields: { ours: HERE, theirs: { provenance: "reported", ...paper({ mean: 0.4 }) } },
      edit({ tasks, entries }) {
        for (const task of tasks) task.judges = ["acme/new-judge"];
        tasks[0].trustsLogs = true;
        for (const run of entries[0].runs) run.substitutes = [{ wanted: "python:3", used: "local/python" }];
      },
    },
  );
  expect(board.entries).toMatchObject([
    {
      judges: ["acme/new-judge"],
      unaudited: true,
      substitutes: [{ wanted: "python:3", used: "local/python" }],
    },
    { judges: ["old-judge"], unaudited: false, substitutes: [] },
    { judges: [], unaudited: true },
  ]);
  expect(gradingNotes(board)).toEqual([
    "Scores are model judgments: by acme/new-judge for agents run here; by old-judge for published rows; by a model that is not stated for imported rows. Judges differ in severity.",
    "Scores on 1 of the 6 tasks only add up the agent's own logs, and are unaudited.",
  ]);
  for (const text of [boardLatex(board), boardSvg(board), boardEmbed(board, { limit: 10 })])
    for (const word of ["judgments", "new-judge", "unaudited", "substitute"]) expect(text).toContain(word);
  expect(boardCsv(board)).toMatch(/,true,acme\/new-judge,true,python:3=local\/python,/);
  expect(badgeSvg(board, rowOf(board, "ours"))).toContain(
    "portal-run, model-judged, unaudited, substitute image",
  );
});

test("a board that no model judges says nothing of judges", () => {
  const { board } = viewed({ ours: runsAbout(0.5), uploaded: runsAbout(0.2) }, { fields: { ours: HERE } });
  expect(gradingNotes(board)).toEqual([]);
  expect(board.entries.map(({ judges }) => judges)).toEqual([null, null]);
});

test("an audit's figure is the share of audited papers, under Best@k too", () => {
  const edit = ({ entries: [{ runs }] }) =>
    [1, 0, 0, 0].forEach((flag, at) => (runs[at].audit = { style: flag }));
  const { board } = viewed({ agent: runsAbout(0.5) }, { stat: "best@3", edit });
  expect(board.entries[0].measures).toMatchObject([
    {
      measure: "style",
      score: 0.25,
      intervalMethod: "wilson",
      intervalNote: expect.stringContaining("4 papers"),
    },
  ]);
});

test("graders bring the panels that a benchmark lacks, and people's line never crosses our own reviewer's", () => {
  const review = { kind: "review", reviewers: ["a/b"], manuscript_reviewer: "a/c" };
  const slugsFor = (about, ...graders) => withGraderPanels(about, graders).panels.map(({ slug }) => slug);
  expect(slugsFor(NOTHING_PUBLISHED, undefined, { kind: "rubric", code_only: true })).toEqual([]);
  expect(slugsFor(NOTHING_PUBLISHED, { kind: "rubric" }, { kind: "rubric" })).toEqual(["requirement-types"]);

  const theirs = {
    ...PANEL,
    slug: "manuscript-only",
    measures: [{ key: "manuscript-only", label: "Theirs" }],
  };
  const rated = { ...PANEL, measures: [{ key: "novelty", label: "Novelty" }] };
  const humanResults = [humanResult({ measure: "manuscript-only", tasks: null })];
  const about = withGraderPanels({ ...NOTHING_PUBLISHED, panels: [theirs, rated], humanResults }, [review]);
  expect(slugsFor(about)).toEqual(["manuscript-only", "reviews", "manuscript-only-here", "audit"]);
  const { board } = viewed({ agent: runsAbout(0.5) }, { about });
  expect(linesOn(board, "manuscript-only")).toHaveLength(1);
  expect(linesOn(board, "own-manuscript-only")).toEqual([]);
});
