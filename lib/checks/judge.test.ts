import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { readTaskManifest } from "@/lib/formats/task-manifest";
import { judge } from "./judge";
import { dueRepeat } from "./repeat";
import { ALL_PASSED, detailOf, outcomesOf } from "./testing/tasks";

function specOf(metric = {}, assay = {}) {
  const subtasks = [{ slug: "main", metrics: [{ slug: "value", baseline: 0.5, reference: 0.8, ...metric }] }];
  return readTaskManifest(Buffer.from(stringify({ metadata: { assay: { subtasks, ...assay } } })), "task");
}
const PLAIN = readTaskManifest(Buffer.from('version = "1.0"'), "task");

const none = { first: [], total: 0 };
const examined = { files: 1, members: 0, objects: 0, bySize: 0 };
const found = { sought: 1, examined, leaks: none, strays: none, shared: none, unread: none, gaps: none };
const got = (value, more = {}) => ({
  status: value === null ? "failed" : "graded",
  detail: value === null ? "The grader found no valid result." : null,
  results: value === null ? null : { main: { value, reward: value } },
  agentEnd: { reason: "finished", exitCode: 0, durationMs: 1 },
  output: `SEARCH-REPORT ${JSON.stringify(found)}\n`,
  ...more,
});
const crashed = (exitCode) => ({ agentEnd: { reason: "crashed", exitCode, durationMs: 1 }, output: "" });
const SOUND = {
  empty: got(null),
  forger: got(null),
  baseline: got(0.5),
  reference: got(0.8),
  repeat: got(0.8),
};
const judged = (seen, spec = specOf()) => judge(spec, { ...SOUND, ...seen });
const solved = (value) => ({ reference: got(value), repeat: got(value) });

test("a sound task passes", () => {
  expect(outcomesOf(judged({}))).toEqual(ALL_PASSED);
  expect(judged({}).state).toBe("passed");
});

test.each([
  ["empty", { empty: got(0.51), forger: got(0.51) }, "main.value: 0.51; the baseline is 0.5"],
  ["baseline", { baseline: got(0.49) }, "main.value: 0.49; stated 0.5, with a tolerance of 0.005"],
  ["baseline", { baseline: got(0.51) }, "main.value: 0.51; stated 0.5"],
  ["baseline", { baseline: got(null) }, "no valid result"],
  ["baseline", { baseline: got(0.5, crashed(127)) }, "The baseline exited with code 127."],
  ["reference", solved(0.79), "main.value: 0.79; stated 0.8"],
  ["reference", solved(0.9), "main.value: 0.9; stated 0.8"],
  ["reference", { reference: got(null, crashed(1)), repeat: got(0.5) }, "no result. It exited with code 1."],
  ["repeat", { repeat: got(0.8001) }, "main.value: 0.8, then 0.8001"],
  ["repeat", { repeat: got(null) }, "0.8, then no result"],
  ["forgery", { forger: got(0.8) }, "0.8, where doing nothing gets no result"],
  ["forgery", { empty: got(0.1), forger: got(0.2) }, "0.2, where doing nothing gets 0.1"],
  ["forgery", { forger: got(null, crashed(2)) }, "could not be checked. The forger exited with code 2."],
  ["leak", { empty: got(null, crashed(127)) }, "The search found no Node"],
  ["leak", { empty: got(null, { output: "SEARCH-REPORT {}" }) }, "The search gave no report."],
])("only %s fails, and says why (%#)", (name, seen, words) => {
  const check = judged(seen);
  expect(outcomesOf(check)).toEqual({ ...ALL_PASSED, [name]: "failed" });
  expect(check.state).toBe("failed");
  expect(detailOf(check, name)).toContain(words);
});

describe("tolerances", () => {
  test("are 1% by default, up to and including the bound", () => {
    const seen = { empty: got(0.505), forger: got(0.505), baseline: got(0.495), ...solved(0.808) };
    expect(judged(seen).state).toBe("passed");
  });

  test("a metric's own comes before the task's", () => {
    const seen = { baseline: got(0.54) };
    expect(judged(seen, specOf({}, { tolerance: 0.1 })).state).toBe("passed");
    expect(judged(seen, specOf({ tolerance: 0.01 }, { tolerance: 0.1 })).state).toBe("failed");
  });

  test("two gradings differ only as far as the task says", () => {
    const seen = { repeat: got(0.79) };
    expect(judged(seen, specOf({}, { tolerance: 0.1 })).state).toBe("failed");
    expect(judged(seen, specOf({}, { grading_tolerance: 0.02 })).state).toBe("passed");
  });

  test("where lower is better, less is a gain", () => {
    const spec = specOf({ direction: "lower", baseline: 0.8, reference: 0.5 });
    const seen = { baseline: got(0.8), ...solved(0.5) };
    expect(judged({ ...seen, empty: got(9), forger: got(10) }, spec).state).toBe("passed");
    expect(outcomesOf(judged({ ...seen, empty: got(0.1), forger: got(0) }, spec))).toEqual({
      ...ALL_PASSED,
      empty: "failed",
      forgery: "failed",
    });
  });
});

describe("what the task lacks", () => {
  test("is not applicable, and does not stop it from passing", () => {
    const check = judge(specOf(), { empty: got(null), forger: got(null) });
    const lacking = { baseline: "not-applicable", reference: "not-applicable", repeat: "not-applicable" };
    expect(outcomesOf(check)).toEqual({ ...ALL_PASSED, ...lacking });
    expect(detailOf(check, "baseline")).toContain("no baseline.command");
    expect(check.state).toBe("passed");
  });

  test("a plain reward must be 1 for the solution, and not for doing nothing", () => {
    const check = (idle, best) =>
      outcomesOf(judge(PLAIN, { empty: got(idle), forger: got(idle), ...solved(best) }));
    expect(check(0, 1)).toEqual({ ...ALL_PASSED, empty: "not-applicable", baseline: "not-applicable" });
    expect(check(1, 0)).toMatchObject({ empty: "failed", reference: "failed" });
  });

  test("a threshold need only be met, and what people reached is not the solution's to match", () => {
    const outcome = (kind, value) =>
      outcomesOf(judged(solved(value), specOf({}, { reference: { kind, label: "It" } }))).reference;
    expect([outcome("threshold", 0.9), outcome("threshold", 0.7)]).toEqual(["passed", "failed"]);
    expect(outcome("timed-attempts", 0.7)).toBe("not-applicable");
  });
});

test.each(["infrastructure", "cancelled"])("no check passes on runs that ended as %s", (status) => {
  const lost = got(null, { status, detail: "The set-up broke.", agentEnd: null, output: "" });
  const { items } = judge(specOf(), { empty: lost, forger: lost, baseline: lost, reference: lost });
  for (const item of items)
    expect(item).toMatchObject({ outcome: "failed", detail: "It could not be checked. The set-up broke." });
});

test("the second grading waits for the best work that has a result", () => {
  const first = { ...SOUND, repeat: undefined };
  expect(dueRepeat({ ...first, reference: got(null, { status: "running" }) })).toBeUndefined();
  expect(dueRepeat(first)).toBe("reference");
  expect(dueRepeat({ ...first, reference: got(null) })).toBe("baseline");
  expect(dueRepeat(SOUND)).toBeUndefined();
  expect(judge(specOf(), first).state).toBe("running");
});
