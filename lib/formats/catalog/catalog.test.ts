import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { refusalFrom } from "../testing/refusal";
import { readCatalogFolder } from "./index";
import { filesOf } from "./testing/sample";

const readFiles = (files) =>
  readCatalogFolder({
    path: "sample",
    files: new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])),
  });
const read = (change) => readFiles(filesOf(change));

test("a folder gives its tasks, tracks, entries and runs, with each source spelled out", () => {
  const { described, content } = read((f) => {
    f.entries.entries[0].source_part = "Table 2";
    f.entries.entries[1].figures = { clarity: { count: 3, of: 4 } };
  });
  expect(described).toMatchObject([
    { slug: "first", spec: { category: "Easy", subtasks: [{ slug: "main", primary: true }] } },
    { slug: "second" },
  ]);
  expect(content.tracks.short).toEqual({
    ...{ name: "Short", position: 0, limits: null },
    budget: { hours: 1, usd: null, hardware: null },
  });
  expect(content.entries.ran).toMatchObject({
    track: "short",
    outside: { source: { label: "The paper, Table 2", note: "Read in a copy." }, reported: null },
    runs: {
      "first/1": { results: { main: { value: 0.2 } }, measures: { clarity: 7 } },
      "first/2": { measures: null },
    },
  });
  expect(content.entries.told).toMatchObject({
    track: "long",
    outside: { figures: { clarity: { value: 0.75, of: 4 } }, reported: { covers: ["first", "second"] } },
  });
});

test("a run's value can be the mean of its measures, and only a graded run has one", () => {
  const { runs } = read((f) => {
    f.entries.score_is_mean_of = ["clarity", "brevity"];
    f.runs = [
      "entry,task,run,status,clarity,brevity",
      "ran,first,1,graded,2,5",
      "ran,second,1,disqualified,9,9",
    ];
  }).content.entries.ran;
  expect(Object.values(runs).map((run) => run.results)).toEqual([{ main: { value: 3.5 } }, {}]);
});

test("files as Windows and a spreadsheet save them read like clean ones", () => {
  const files = filesOf();
  files["runs.csv"] = files["runs.csv"].replaceAll(",", ";").replaceAll(".", ",");
  const saved = Object.entries(files).map(([name, text]) => [name, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
  expect(readFiles(Object.fromEntries(saved))).toEqual(read());
});

test("names that are also properties of Object are ordinary", () => {
  const { entries } = read((f) => {
    f.entries.entries[0].slug = f.tasks.tasks[0].slug = "constructor";
    f.runs = [f.runs[0], "constructor,constructor,__proto__,graded,1,"];
  }).content;
  expect(Object.keys(entries.constructor.runs)).toEqual(["constructor/__proto__"]);
});

const told = (f) => f.entries.entries[1];
const stat = (given) => (f) => (told(f).aggregates.stats = [{ stat: "mean", ...given }]);
const row = (text) => (f) => f.runs.push(text);

test.each([
  [
    (f) => (told(f).track = "lung"),
    'entries.toml: entries[told].track: there is no track "lung" (did you mean "long"?)',
  ],
  [(f) => (told(f).source = "blog"), 'entries[told].source: there is no source "blog" (choose from "paper")'],
  [(f) => (told(f).modle = "m"), 'entries[told]: unknown key "modle" (did you mean "model"?)'],
  [(f) => (told(f).date = "2 May"), "entries[told].date: must be a day in quotes"],
  [(f) => (told(f).slug = "ran"), 'entries: has the slug "ran" more than once'],
  [(f) => (told(f).figures = { wit: { value: 1 } }), 'entries[told].figures: there is no measure "wit"'],
  [(f) => (told(f).figures = { clarity: { count: 5, of: 4 } }), "figures.clarity: must have either a value"],
  [(f) => (told(f).claims = [{ stat: "max", score: 1, precision: 0 }]), "claims[#1].stat: must be best@K"],
  [(f) => (told(f).aggregates.completion = { first: 26.5 }), "completion.first: must be at most 1"],
  [(f) => delete told(f).aggregates, 'the entry "told" has neither rows in runs.csv nor aggregates'],
  [stat({}), "stats[#1]: needs tasks, categories or a total"],
  [stat({ tasks: { third: 1 } }), 'stats[#1].tasks: there is no task "third"'],
  [stat({ tasks: { first: "n/a" } }), 'tasks.first: must be a number, or "none"'],
  [stat({ categories: { Odd: 1 } }), 'categories: there is no category "Odd"'],
  [stat({ stat: "iqm", tasks: { first: 1, second: 1 } }), "needs a total"],
  [stat({ total: 1, raw: { first: { main: { loss: 1 } } } }), 'raw.first: there is no metric "main.loss"'],
  [
    (f) => (f.about.human_results[0].measure = "wit"),
    "about.toml: human_results[people].measure: there is no measure",
  ],
  [
    (f) => (f.about.human_results[0].tasks = ["third"]),
    'human_results[people].tasks[#1]: there is no task "third"',
  ],
  [
    (f) => (f.about.human_results[0].kind = "reference-solution"),
    "human_results[people].kind: must be one of",
  ],
  [(f) => (f.about.sources[0].url = "javascript:1"), "sources[paper].url: must be an http or https address"],
  [
    (f) => (f.tasks.defaults.subtasks[0].metrics[0].scored = false),
    "tasks.toml: tasks[first].subtasks: needs a metric",
  ],
  [(f) => delete f.tasks, "it needs either tasks.toml or a tasks folder"],
  [(f) => delete f.benchmark, "sample/benchmark.toml is missing"],
  [
    (f) => (f.benchmark.published_tracks[1].slug = "short"),
    'benchmark.toml: two tracks have the slug "short"',
  ],
  [(f) => (f.entrys = f.entries), 'there is no catalog file "entrys.toml" (did you mean "entries.toml"?)'],
  [row("ran,third,1,graded,1,"), 'runs.csv, line 5: there is no task "third"'],
  [row("run,first,3,graded,1,"), 'line 5: there is no entry "run"'],
  [row("ran,first,3,done,1,"), 'line 5: there is no status "done"'],
  [row("ran,first,1,graded,1,"), 'line 5: "ran" already has a run "1" on "first"'],
  [row("ran,first,3,graded,,"), 'line 5: a graded run needs a number under "score"'],
  [row("ran,first,3,graded,high,"), 'line 5: the score "high"'],
  [row("told,first,1,graded,1,"), 'line 5: "told" has aggregates in place of runs'],
  [
    (f) => (f.runs[0] = f.runs[0].replace("clarity", "clarty")),
    'runs.csv: it has the unknown column "clarty"',
  ],
  [
    (f) => f.tasks.defaults.subtasks[0].metrics.push({ slug: "more", title: "More", scored: true }),
    'line 2: "first" is not scored on one metric',
  ],
])("a slip is refused by file and field: %#", (change, message) => {
  const refusal = refusalFrom(() => read(change));
  expect(refusal).toMatch(/^invalid: sample/);
  expect(refusal).toContain(message);
});

test("the manual's example is a benchmark", () => {
  const manual = readFileSync(new URL("../../../docs/catalog.md", import.meta.url), "utf8");
  const blocks = [...manual.matchAll(/```(?:toml\n# (\S+)|csv)\n([^]*?)```/g)];
  const { content } = readFiles(
    Object.fromEntries(blocks.map(([, name = "runs.csv", text]) => [name, text])),
  );
  expect(Object.keys(content.entries)).toEqual(["first", "second"]);
  expect(content.settings.about.humanResults).toHaveLength(1);
});
