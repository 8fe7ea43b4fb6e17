import { expect, test } from "vitest";
import { refusalFrom } from "../testing/refusal";
import { readReferenceTable } from "./reference-table";

const read = (content) => readReferenceTable(Buffer.from(content), "ref.csv");

test("a reference table from a spreadsheet, with defaults for what it leaves out", () => {
  const text =
    "References\r\nTask;Sub-task;Metric;Reference;Baseline;Direction;Primary;Cap\r\nb;s;loss;0,25;0,3;Lower;TRUE;1,5\r\na;;;80;n/a;;;\r\n";
  expect(read(text)).toEqual({
    notices: [],
    rows: [
      {
        task: "a",
        subtask: null,
        metric: null,
        reference: 80,
        baseline: null,
        direction: "higher",
        primary: false,
        cap: null,
      },
      {
        task: "b",
        subtask: "s",
        metric: "loss",
        reference: 0.25,
        baseline: 0.3,
        direction: "lower",
        primary: true,
        cap: 1.5,
      },
    ],
  });
});

test.each([
  ["task,human\nt,1", 'line 1: there is no column named "reference"'],
  ["task,reference\n", "has no rows of references"],
  ["task,reference\nt,high", 'line 2: the reference "high" is not a number'],
  ["task,reference,direction\nt,1,up", 'line 2: the direction "up" must be higher or lower'],
  ["task,reference,primary\nt,1,maybe", "line 2: primary must be true or false"],
  ["task,reference,cap\nt,1,0", "line 2: the cap must be above 0"],
  ["task,reference,metric\nt,1,m\nu,1,m\nt,2,m", 'line 4: it repeats line 2: task "t", metric "m"'],
])("%j is refused", (content, message) => {
  expect(refusalFrom(() => read(content))).toContain(message);
});
