import { expect, test } from "vitest";
import { refusalFrom } from "../testing/refusal";
import { readBaselineTable } from ".";

const metric = (subtask, slug, given = {}) => ({
  ...{ slug, title: slug, key: `${subtask}.${slug}`, direction: "higher", baseline: 1, reference: 2 },
  ...{ scored: true, cap: null, meanOf: null, ...given },
});
const subtask = (slug, title, primary, ...metrics) => ({ slug, title, primary, metrics });
const TASK = [
  subtask("cifar", "CIFAR-100", true, metric("cifar", "acc", { title: "Top-1 accuracy", tolerance: 0.1 })),
  subtask("wiki", "wiki", false, metric("wiki", "acc"), metric("wiki", "ppl", { direction: "lower" })),
];

const values = (text, current = TASK) =>
  readBaselineTable(text, current).rows.map((row) =>
    [row.subtask, row.metric, row.baseline, row.reference, row.direction].join(" "),
  );

test.each([
  [
    "a spreadsheet",
    "Sub-task\tMetric\tBaseline\tHuman result\r\nCIFAR-100\tTop-1 accuracy\t71.5\t80\r\nwiki\tPPL\t1,234.5\t\r\n",
  ],
  [
    "decimal commas",
    "\uFEFFOur results\n\nDataset;Metric;Best baseline;SOTA\ncifar;acc;71,5;80\nwiki;ppl;1.234,5;n/a\n;;;\n",
  ],
  ["CSV in another order", 'reference,baseline,metric,subtask\n80,71.5,acc,cifar\n,"1,234.5",ppl,wiki'],
  [
    "Markdown",
    "Table 2, with a | in it:\n\n| Task | Metric | Baseline | Reference |\n|:--|---|--:|--:|\n| `cifar` | _acc_ | 71.5 ± 0.3 | **80**<sup>a</sup> |\n| [wiki](https://a.test) | ppl $\\downarrow$ | 1,234.5† | – |\n\nThe end.",
  ],
  [
    "Markdown with no outer pipes",
    "task | metric | baseline | human\n--- | --- | --- | ---\ncifar | acc | 71.5 | 80\nwiki | ppl | 1234.5 |",
  ],
])("%s gives the same values, and an empty cell changes nothing", (_, text) => {
  expect(values(text)).toEqual(["cifar acc 71.5 80 higher", "wiki ppl 1234.5 2 lower"]);
});

test("it adds what is new, keeps the rest, and says what each row does", () => {
  const before = structuredClone(TASK);
  const text =
    "subtask\tmetric\tbaseline\tprimary\ncifar\tacc\t3\t\nwiki\tacc\t1\t\nNew set\tLoss ↓\t0\tyes\n\tF1\t0.5\t";
  const { subtasks, rows, notices } = readBaselineTable(text, TASK);
  expect(TASK).toEqual(before);
  expect(subtasks).toEqual([
    { ...TASK[0], metrics: [{ ...TASK[0].metrics[0], baseline: 3 }] },
    TASK[1],
    subtask(
      ...["new-set", "New set", true],
      metric("new-set", "loss", { title: "Loss", direction: "lower", baseline: 0, reference: null }),
      metric("new-set", "f1", { title: "F1", baseline: 0.5, reference: null }),
    ),
  ]);
  expect(rows.map(({ change, before }) => [change, before?.baseline])).toEqual([
    ["changed", 1],
    ["unchanged", 1],
    ["added", undefined],
    ["added", undefined],
  ]);
  expect(notices).toEqual([
    expect.stringContaining('Higher is taken to be better for "new-set.f1"'),
    expect.stringContaining('must also write "new-set.loss" and "new-set.f1"'),
  ]);
});

test("of a paper's methods, the strongest in each column is the baseline", () => {
  const text = `| Method | Venue | CIFAR-100 | wiki / acc | PPL |
|---|---|---|---|---|
| *Earlier work* | | | | |
| Linear | ICML 2020 | 60.1 | 0.7 | 20 |
| Adapter | - | 71.5±0.2 | 0.6 | 31 |
| Prompts | NeurIPS | 65 | - | 25 |
| **Mixer (ours)** | | **80** | **0.9** | **12** |`;
  expect(values(text)).toEqual([
    "cifar acc 71.5 80 higher",
    "wiki acc 0.7 0.9 higher",
    "wiki ppl 20 12 lower",
  ]);
  expect(readBaselineTable(text, TASK).notices).toEqual([
    'Under "CIFAR-100", the baseline is "Adapter" and the reference is "Mixer (ours)".',
    expect.stringContaining('"wiki / acc", the baseline is "Linear"'),
    expect.stringContaining('"PPL", the baseline is "Linear"'),
    'Left out, with no numbers: "Venue".',
  ]);
});

test("a row of totals is no method, wherever the methods' column stands", () => {
  const { rows, notices } = readBaselineTable("```csv\nCIFAR-100,Method\n60,A\n70,B\n130,Total\n```", TASK);
  expect(rows).toMatchObject([{ baseline: 70 }]);
  expect(notices[0]).toContain('"Total"');
});

test("an arrow on a sub-task's name gives the direction of its one metric", () => {
  expect(values("task,baseline\nCIFAR-100 ↓,3")).toEqual(["cifar acc 3 2 lower"]);
});

test("a name finds what is spelled that way first, and never adds a slug that is there", () => {
  const task = [
    subtask("c", "C", true, metric("c", "precision")),
    subtask("cpp", "C++", true, metric("cpp", "precision")),
  ];
  for (const text of ["task,metric,baseline\nC++,Précision,3", "method,C++\nA,3"])
    expect(values(text, task)).toEqual(["cpp precision 3 2 higher"]);
  expect(values("task,metric,baseline\nwiki,ｐｐｌ,3")).toEqual(["wiki ppl 3 2 lower"]);
});

test("a method is the reference only if its name says so", () => {
  const { rows, notices } = readBaselineTable("Model\tppl\nHumanoid-7B\t9\nB\t8\n", TASK);
  expect(rows).toMatchObject([{ baseline: 8, reference: 2 }]);
  expect(notices.at(-1)).toContain("No row is the reference");
});

test.each([
  ["", "no header"],
  ["method,ppl\n,3", "line 2: it names no method"],
  ["dataset,method,ppl\nwiki,A,3\nbooks,A,1", 'line 3: "A" has a row on line 2 too'],
  ["name,score\na,1", "no header"],
  ["metric,baseline\n", "no values under it"],
  ["metric,baseline\nacc,1", 'line 2: which sub-task is "acc" of?'],
  ["subtask,baseline\nwiki,1", 'line 2: which metric of "wiki"'],
  [
    "metric,baseline A,baseline B\nppl,1,2",
    'line 1: "baseline A" and "baseline B" could each be the baseline',
  ],
  ["metric\tbaseline\nppl\t12%", 'line 2: the baseline "12%" is a percentage'],
  ["metric\tbaseline\nppl\t1,234", "could mean 1.234 or 1234"],
  ["metric\tbaseline\nppl\t#REF!", "a spreadsheet's error"],
  ["metric\tbaseline\nppl\t1e999", 'line 2: the baseline "1e999" is too large'],
  ["Notes\n\n| metric | baseline |\n|-|-|\n| ppl | good |", 'line 5: the baseline "good" is not a number'],
  ["metric,baseline\nppl,1\nPPL,2", 'line 3: "wiki.ppl" was given on line 2 too'],
  ["metric,baseline,direction\nppl,1,up", "must be higher or lower"],
  ["subtask,metric,baseline\nwiki,精度,1", "needs a Latin letter"],
  [`metric,baseline,title\nppl,1,${"x".repeat(121)}`, "line 2: title: must be at most 120"],
  [
    `subtask,metric,baseline\n${Array.from({ length: 99 }, (_, n) => `wiki,m${n},1`).join("\n")}`,
    "at most 100 metrics",
  ],
  ["x".repeat(100_001), "too-large"],
])("table %# is refused", (text, message) => {
  expect(refusalFrom(() => readBaselineTable(text, TASK))).toContain(message);
});
