import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isRefusal } from "@/lib/contracts/errors";
import { resultsSchema } from "@/lib/contracts/results";
import { refusalFrom } from "../testing/refusal";
import { readTable } from "./table";

const HEAD = "entry,task,run,score";
const read = (content) => readTable(Buffer.from(content), "runs.csv");
const runsOf = (content) => read(content).results.entries.flatMap((entry) => entry.runs);
const valuesOf = (content) => runsOf(content).flatMap((run) => run.values.map(({ value }) => value));
const scores = (delimiter, ...cells) =>
  [HEAD.split(","), ...cells.map((cell, run) => ["a", "t", run, cell])]
    .map((row) => row.join(delimiter))
    .join("\n");

const CLEAN = `${HEAD},subtask,cost_usd\nCafé,t 1,1,0.25,s,1.5\nCafé,t 1,2,-0.001,s,2\nB,t 1,1,1,s,\n`;
const RECORDS = [
  { entry: "Café", task: "t 1", run: 1, score: 0.25, subtask: "s", cost_usd: 1.5 },
  { Score: "-0.001", Entry: "Café", Task: "t 1", Run: "2", "Sub-task": "s", "Cost USD": 2 },
  { entry: "B", task: "t 1", run: 1, score: 1, subtask: "s", cost_usd: null },
];
const eachCell = (change) => CLEAN.replace(/[^,\n]+/g, change);

test("a table gives entries and runs in a fixed order", () => {
  const run = (label, value, costUsd) => ({
    task: "t 1",
    run: label,
    status: "graded",
    values: [{ subtask: "s", metric: null, value }],
    costUsd,
    hours: null,
  });
  const bare = { model: null, people: null, budget: null, date: null, claims: [] };
  expect(read(CLEAN)).toEqual({
    notices: [],
    results: {
      format: "table",
      entries: [
        { name: "B", ...bare, runs: [run("1", 1, null)] },
        { name: "Café", ...bare, runs: [run("1", 0.25, 1.5), run("2", -0.001, 2)] },
      ],
    },
  });
});

test.each([
  ["semicolons and decimal commas", CLEAN.replaceAll(",", ";").replaceAll(".", ",")],
  ["quoted decimal commas", eachCell((cell) => `"${cell.replace(".", ",")}"`)],
  ["a sep= line", `sep=;\r\n${CLEAN.replaceAll(",", ";")}`],
  ["tabs in UTF-16", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["UTF-16 with no mark", Buffer.from(CLEAN, "utf16le").swap16()],
  ["Windows-1252", Buffer.from(CLEAN, "latin1")],
  ["a mark and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["other spellings in the header", CLEAN.replace(/.*/, 'Entry, TASK ,Run,Score,Sub-task,"Cost\n(USD)"')],
  ["titles", `"Results, 5" screens; run 2\n,,,\n\n${CLEAN}`],
  ["empty rows and comments", CLEAN.replaceAll("\n", "\n\n,,,,,\n \n# checked\n")],
  [
    "an index, an extra column and empty ones",
    CLEAN.replace(/.+/g, (row, at) => (at ? `7,${row},"a, b",,` : `,${row},Notes,,`)),
  ],
  ["padding around quotes", eachCell(' "$&" ')],
  ["no-break and zero-width spaces", eachCell("\u00a0$&\u00a0").replace("t 1", "t\u00a0\u200b1")],
  ["a decomposed accent", CLEAN.replace("é", "e\u0301")],
  [
    "other spellings of numbers",
    CLEAN.replace("-0.001", "−1E-3").replace("0.25", "+.25").replace("1.5", "$1.50").replace(",2,", ",2.0,"),
  ],
  ["an unknown cost as N/A", CLEAN.replace("s,\n", "s,N/A\n")],
  ["two files joined", CLEAN.replace(/B,.*/, "\uFEFFscore,entry,task,run,subtask\n1,B,t 1,1,s")],
  ["JSON Lines", RECORDS.map((record) => JSON.stringify(record)).join("\r\n\r\n")],
  [
    "JSON Lines with comments",
    `// runs\n${RECORDS.map((record) => JSON.stringify(record)).join("\n# {\n")}\n#`,
  ],
  ["a note beside no row", `${CLEAN.replace("\n", ",notes\n")},,,,,,ask B`],
  ["a JSON array", JSON.stringify(RECORDS, null, 2)],
])("%s reads like the clean file", (_, content) => {
  expect(read(content).results).toEqual(read(CLEAN).results);
});

test("quoted cells that span lines, anywhere in a large file, keep the rows and their line numbers", () => {
  const rows = Array.from(
    { length: 300 },
    (_, run) => `a,t,${run},1,"${"x,\n".repeat(run === 7 ? 50_000 : 200)}"\n`,
  );
  const text = `${HEAD},notes\n${rows.join("")}`;
  expect(runsOf(text)).toHaveLength(300);
  expect(refusalFrom(() => read(`${text}a,t,x,bad,`))).toContain(`line ${text.split("\n").length}:`);
});

describe("a number such as 1,234 is read as the rest of the file shows", () => {
  test.each([
    [";", ["1,234"], [1.234]],
    [",", ["1.234", '"2.345,5"'], [1234, 2345.5]],
    [",", ["1.234", "12.345"], [1.234, 12.345]],
    ["\t", ["1,234", "0,5"], [1.234, 0.5]],
    ["\t", ["1,234", "2,345.5"], [1234, 2345.5]],
    [";", ["1.234", "2.345,5", "1 000,5"], [1234, 2345.5, 1000.5]],
    [";", ["1.234", "0.5"], [1.234, 0.5]],
  ])("%j %j", (delimiter, cells, values) => {
    expect(valuesOf(scores(delimiter, ...cells))).toEqual(values);
  });
});

test("empty and non-finite scores fail, and are counted; zero is a result", () => {
  const text = scores(",", "0", "", "NaN", "-inf", "1e999", "NA");
  expect(runsOf(text).map((run) => run.status)).toEqual(["graded", ...Array(5).fill("failed")]);
  expect(read(text).notices).toEqual([
    "runs.csv: counted 5 empty or non-finite scores as failed (first on line 3).",
  ]);
});

test("Python's bare NaN and an omitted null fail, and a name that holds NaN is kept", () => {
  const row = (run, rest) => `{"entry": "NaN {", "task": "t", "run": ${run}${rest}}\n`;
  const { results } = read(row(1, ', "score": NaN') + row(2, "") + row(3, ', "score": 1'));
  expect(results.entries).toMatchObject([
    { name: "NaN {", runs: [{ status: "failed" }, { status: "failed" }, { status: "graded" }] },
  ]);
});

test("each status has its outcome", () => {
  const statuses = [
    "0.5,Graded",
    "0.9,failed",
    "N/A,disqualified",
    ",infrastructure",
    ",running",
    ",cancelled",
  ];
  const text = scores(",", ...statuses).replace(HEAD, `${HEAD},status`);
  expect(runsOf(text).map((run) => run.status)).toEqual([
    "graded",
    "failed",
    "disqualified",
    "infrastructure",
  ]);
  expect(read(text).notices).toEqual([
    "runs.csv: set aside 1 score with the status failed or disqualified (line 3).",
    "runs.csv: left 1 run with the status infrastructure out of the statistics.",
    "runs.csv: left out 2 runs still under way or cancelled.",
  ]);
});

test("a run's rows share one cost, and one part can fail alone", () => {
  const text = `${HEAD},metric,status,cost_usd,hours\na,t,1,1,x,graded,3,\na,t,1,1,y,failed,3,2\n`;
  expect(runsOf(text)).toMatchObject([
    { status: "graded", costUsd: 3, hours: 2, values: [{ value: 1 }, { value: null }] },
  ]);
});

test("an entry's model and claim may stand on any of its rows", () => {
  expect(
    read(`${HEAD},model,claimed\na,t,1,1,,0.9\na,t,2,1,m,0.90\na,t,3,1,,`).results.entries,
  ).toMatchObject([{ model: "m", claims: [{ stat: "mean", score: 0.9, precision: 0.01 }] }]);
});

test.each([
  ["1", 0.01],
  ["0.5", 0.01],
  ["0.763", 0.001],
  ["9", 0.1],
  ["600", 1],
])("a claim of %s is held to within %s", (claimed, precision) => {
  expect(read(`${HEAD},claimed\na,t,1,1,${claimed}`).results.entries[0].claims).toMatchObject([
    { precision },
  ]);
});

test("a summary row is never counted as one more run, nor silently as a task", () => {
  for (const rows of ["a,t,1,1\na,t,Mean,1\na,t,2,1", "a,u,1,1\na,t,Mean,1\na,t,2,1"])
    expect(refusalFrom(() => read(`${HEAD}\n${rows}`))).toMatch(
      /line 3: the run "Mean" looks like a summary/,
    );
  expect(valuesOf(`${HEAD}\na,t,mean,1\nb,t,1,2`)).toEqual([1, 2]);
  expect(read(`${HEAD}\na,t,1,1\na,Average,1,1`).notices).toEqual([
    expect.stringContaining('counted "Average" as a task'),
  ]);
});

test("doubtful names and unused columns get a notice", () => {
  expect(read(`${HEAD},staus\nAgent,t,1,1,failed\nagent,t,1,1,`).notices).toEqual([
    'runs.csv: ignored the column "staus".',
    expect.stringMatching(/line 3: the entry "agent" differs only in case from "Agent", on line 2/),
  ]);
});

test.each([
  ["", "runs.csv is empty"],
  [`${HEAD}\n`, "has no rows of results"],
  [`${HEAD},status\na,t,1,,queued`, "1 run, none of which has ended"],
  ["PK\x03\x04\0", "Save the sheet as CSV"],
  ["a,t,1,0.5", "has no header"],
  ["Title\nentry,task,seed,score\n", 'line 2: there is no column named "run" (it has "seed")'],
  [`${HEAD},Score\n`, 'line 1: "score" and "Score" name the same column'],
  [`a,t,1,0.5\n${HEAD}\na,t,2,1`, "line 1: this row is above the header, on line 2"],
  [`Title\n\n${HEAD}\n\na,t,1,good`, 'line 5: the score "good" is not a number'],
  [scores(",", "N/A"), 'line 2: the score "N/A" is not a number'],
  [scores(",", "0x10"), "is not a number"],
  [scores(",", "12%"), 'line 2: the score "12%" is a percentage'],
  [scores(",", "#DIV/0!"), "is a spreadsheet's error"],
  [scores(",", "0.5", '"1,234"'), 'line 3: the score "1,234" could mean 1.234 or 1234'],
  [scores(";", "1.234", "0,5"), 'line 2: the score "1.234" could mean 1.234 or 1234'],
  [scores(",", "0,5"), `line 2: "5" stands beyond the header's last column`],
  [`${HEAD},,\na,t,1,0,5`, `line 2: "5" stands beyond`],
  [`${HEAD}\na,t,1,1\na,t`, "line 3: it has only 2 of the header's 4 cells"],
  [`${HEAD}\na,t,1,1\n"b,t,1,1\nc,t,1,1`, "line 3: a quoted cell does not end properly"],
  [`${HEAD}\na,t,1,1\n,t,2,1`, "line 3: the entry is empty"],
  [`${HEAD}\n${"a".repeat(201)},t,1,1`, "over 200 characters"],
  [`${HEAD}\na,t,1,1\nb,t,1,1\na,t,1.0,1`, 'line 4: it repeats line 2: entry "a", task "t", run "1"'],
  [`${HEAD},status\na,t,1,1,ok`, 'line 2: "ok" is not a status'],
  [`${HEAD},hours\na,t,1,1,-2`, 'line 2: the hours "-2" is negative'],
  [`${HEAD},metric,cost_usd\na,t,1,1,x,1\na,t,1,1,y,2`, "line 3: its cost_usd differs from line 2's"],
  [`${HEAD},metric,status\na,t,1,1,x,graded\na,t,1,,y,infrastructure`, "line 3: its status differs"],
  [
    `${HEAD},subtask\na,t,1,1,x\na,t,1,1,`,
    'line 3: this score for "t" has no sub-task, while line 2 has one',
  ],
  [`${HEAD},model\na,t,1,1,x\na,t,2,1,y`, `line 3: the model of "a" differs from line 2's`],
  [`${JSON.stringify(RECORDS[0])}\n{"entry": "a",\n`, "line 2: this is not a whole JSON object"],
  [JSON.stringify(RECORDS).slice(0, -1), "the array does not end"],
  ['\n{"entry": "a" "task": "t"}', "line 2: this is not valid JSON"],
  ['{"entry": "a", "task": "t", "run": 1, "score": [1]}', '"score" holds a list or an object'],
  ['{"entry": "a", "task": "t", "run": 1, "reward": 1}', 'line 1: there is no column named "score"'],
])("refusal %#: %j", (content, message) => {
  expect(refusalFrom(() => read(content))).toContain(message);
});

test.each([CLEAN, JSON.stringify(RECORDS)])(
  "a mutated table is valid results, or one printable refusal (%#)",
  (sample) => {
    const piece = fc.constantFrom(
      ...'"{}[],;.\\\n\r\t \x1b\u202e\u200b-1e',
      "NaN",
      "\\ud800",
      "__proto__",
      "",
    );
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat(sample.length)), fc.nat(3), piece), { maxLength: 3 });
    const outcomes = new Set();
    fc.assert(
      fc.property(edits, (all) => {
        let results;
        try {
          ({ results } = read(
            all.reduce((text, [at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut), sample),
          ));
        } catch (error) {
          expect(error).toSatisfy(isRefusal);
          expect(error.message).toMatch(/^runs\.csv[^\p{Cc}\p{Cs}]+$/u);
          outcomes.add("refused");
          return;
        }
        expect(resultsSchema.parse(results)).toEqual(results);
        outcomes.add("read");
      }),
      { seed: 11, numRuns: 600 },
    );
    expect(outcomes).toEqual(new Set(["read", "refused"]));
  },
);
