import { expect, test } from "vitest";
import { log, read, refusalOf, sample } from "./testing/files";
import { report, runFolder } from "./testing/folders";

const LEFT = "workspace/input/grading/runs";
const firstValues = ({ runs }) => runs.map(({ run, status, values }) => [run, status, values[0]?.value]);

test("a run is what its grader wrote, whatever its status says, and nothing else of its plan is taken", async () => {
  const { format, entries, notices } = await read({
    ...runFolder("a", {
      "grading_summary.json": report(0),
      [`${LEFT}/20260105-1200/summary.json`]: report(0.9),
      "logs/rollout.json": log([sample(1, "C")]),
      "workspace/input/data.json": "{",
    }),
    ...runFolder("b", {
      [`${LEFT}/20260105-1300/summary.json`]: report(0.3),
      [`${LEFT}/20260105-1200/summary.json`]: report(0.9),
    }),
    ...runFolder("crashed"),
    ...runFolder("empty", { "grading_summary.json": { real: {}, synthetic: {} } }),
    ...runFolder("dry", { "status.json": { status: "planned" } }),
    ...runFolder("other", {}, { task_dir: String.raw`C:\gym\tasks\dev\toy` }),
  });
  expect(format).toBe("run-folders");
  expect(entries).toMatchObject([
    { name: "Codex (m1)", model: "m1", date: "2026-01-05", budget: { hours: 12, usd: 10 } },
  ]);
  expect(entries[0].runs[0]).toEqual({
    ...{ task: "time-series-explanation", run: "2026-01-05/a", status: "graded", costUsd: 3.5, hours: 2 },
    values: [
      { subtask: "pam", metric: "cpd-average", value: 0 },
      { subtask: "pam", metric: "cpd-zero", value: 0.5 },
    ],
  });
  expect(firstValues(entries[0]).slice(1)).toEqual([
    ["2026-01-05/b", "graded", 0.3],
    ["2026-01-05/crashed", "failed", undefined],
    ["2026-01-05/empty", "failed", undefined],
  ]);
  expect(notices).toEqual([
    expect.stringMatching(/outside the benchmark \("toy"\).*other/),
    expect.stringMatching(/never started.*dry/),
    expect.stringMatching(/no output of the grader.*crashed.*grade\.sh --json-out/),
    expect.stringMatching(/no valid result.*empty/),
    expect.stringMatching(/the agent left in its workspace.*2026-01-05\/b/),
  ]);
  expect(JSON.stringify([entries, notices])).not.toMatch(/plain-words|hana/);
});

test("a resumed run counts once, with its whole time and budget, and a copied grade is pointed out", async () => {
  const totals = { resume_hours_consumed: 12, resume_total_hours: 24, resume_total_budget: 20 };
  const chain = (last) => ({
    ...runFolder("a", { "grading_summary.json": report(0.1) }),
    ...runFolder("a_resume-01", { "grading_summary.json": report(last) }, totals),
  });
  const { entries, notices } = await read(chain(0.2));
  expect(firstValues(entries[0])).toEqual([["2026-01-05/a", "graded", 0.2]]);
  expect(entries[0]).toMatchObject({ budget: { hours: 24, usd: 20 }, runs: [{ hours: 14, costUsd: 3.5 }] });
  expect(notices).toEqual([expect.stringMatching(/resumed, and counted once/)]);
  expect((await read(chain(0.1))).notices[1]).toMatch(/same grading_summary.json as before being resumed/);
});

test("a resumed run's cost is that of all its sessions, or unknown", async () => {
  const session = (id, usd, before, log = "inspect.json") =>
    runFolder(
      id,
      { "usage_summary.json": { hours_spent: 2, budget_spent: usd, log_files: [log] } },
      { resume_budget_consumed: before, resume_hours_consumed: 2 },
    );
  const usageOf = async (...folders) => {
    const [{ costUsd, hours }] = (await read(Object.assign({}, ...folders))).entries[0].runs;
    return [costUsd, hours];
  };
  expect(await usageOf(session("a", 9))).toEqual([9, 2]);
  expect(await usageOf(session("a_resume-01", 4, 9))).toEqual([13, 2]);
  expect(await usageOf(session("a_resume-01", 4, 9), session("a_resume-02", 1, 4))).toEqual([14, 2]);
  expect(await usageOf(session("a_resume-02", 1, 4))).toEqual([null, 2]);
  expect(await usageOf(session("a_resume-01", 13, 9, "cost_summary.json"))).toEqual([13, 4]);
  expect(await usageOf(session("a_resume-01", 9, 9, "cost_summary.json"))).toEqual([null, null]);
});

test("a run with no plan needs a name, and faulty files are named", async () => {
  const unplanned = runFolder("a", { "plan.json": undefined, "usage_summary.json": undefined });
  expect(await refusalOf(unplanned)).toMatch(/Give a name for the entry/);
  expect((await read(unplanned, { entry: "Mine" })).entries).toMatchObject([
    { name: "Mine", model: null, budget: null, runs: [{ costUsd: null, hours: null }] },
  ]);
  expect(await refusalOf(runFolder("a", { "grading_summary.json": report("high") }))).toMatch(
    /2026-01-05\/a\/grading_summary.json has "high" at/,
  );
  expect(await refusalOf(runFolder("a", { "plan.json": '{"key": "plain-words' }))).toBe(
    "invalid: runs/2026-01-05/a/plan.json is cut short or damaged: it is not valid JSON. Copy it again, once the program that writes it has finished.",
  );
  expect(await refusalOf(runFolder("a", { "status.json": { status: "planned" } }))).toMatch(/no run to read/);
});
