import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { costNanoUsd } from "@/lib/contracts/models";
import { auditLog, grades, judgeAllowances, leafOverrides } from "@/lib/db";
import { reportOnRubric } from "@/lib/formats/rubric";
import { NO_TOKENS } from "@/runner/gateway/testing/provider";
import { PRICE } from "@/runner/gateway/testing/rig";
import { branch, decision, leaf, requirementOf } from "@/runner/graders/rubric/testing/judge";
import { available } from "@/runner/testing/available";
import { dispatch } from "../attempts/dispatch";
import { expireLeases } from "../attempts/leases";
import { costsOf } from "../spending/cost";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles } from "../testing/fixtures";
import { JUDGE_KEY, judgedBy } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { realRunner } from "../testing/real-runner";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";

const portal = usePortal();
const MODEL = "openai/judge";
const JUDGE = { role: "judge", model: MODEL, prompt: "a".repeat(64) };
const ONE_RUN = { normalization: "none", default_stat: "mean", runs_per_task: 1 };

// Its leaves are 1.1, 1.2 and 2, with an eighth, three eighths and a half of the score.
const TREE = branch("All", [
  branch("Both", [leaf("Alpha"), { ...leaf("Beta"), weight: 3 }]),
  { ...leaf("Gamma"), task_category: "Result Analysis" },
]);

async function addRubric(grader = {}, tree = TREE, script = () => ({})) {
  const assay = { grader: { kind: "rubric", model: MODEL, budget_usd: 1, ...grader } };
  const task = {
    "task.toml": stringify({ metadata: { assay } }),
    "instruction.md": "Replicate it.",
    "tests/paper.md": "A paper.",
    "tests/rubric.json": JSON.stringify(tree),
  };
  await addBenchmark(portal.ctx, { ...ONE_RUN, tasks: { task } });
  return judgedBy(portal, "bench", script);
}

async function scene(grader = {}, query = {}) {
  const { lab: payer } = await addRubric(grader);
  const runner = await scriptedRunner(portal);
  const greet = () => ok(runner.hello({ protocol: 3, providers: ["openai"] }));
  await greet();
  const lab = await portal.lab("a");
  await ok(lab.submit(agentArchive(), query));
  let held;
  const next = async () => ok(runner.start((held = await runner.nextRequest()))).then(() => held);
  const { run } = await next();
  const send = (type, data) => runner.send(type, held, data);
  const find = (finding) => ok(send("run.found", { finding }));
  const evidence = [{ file: "a.py", line: 3, quote: "private = 1" }];
  return {
    ...{ runner, lab, payer, run, next, greet, send, find, first: held },
    at: `/runs/${run}/rubric`,
    judge: (key, grade) =>
      find({
        kind: "leaf",
        key,
        grade,
        problem: grade === null ? "refused" : null,
        reason: `Why ${key}`,
        evidence,
        files: ["a.py"],
        judge: JUDGE,
      }),
    finish: (status) => ok(runner.finish(held, status, "Grading incomplete.")),
    async grade(value) {
      const [{ subtask, metrics }] = (await lab.read(`/runs/${run}`)).subtasks;
      await ok(
        send("run.graded", {
          results: { [subtask]: { [metrics[0].metric]: value } },
          notes: { judges: [JUDGE] },
        }),
      );
      await ok(runner.finish(held));
    },
    override: (path, grade) =>
      portal.maintainer.post(`/runs/${run}/rubric/leaves/${path}/overrides`, { grade, reason: "I read it." }),
  };
}

const onBoard = async () => (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries[0]?.score;
const audited = async (pattern) =>
  (await portal.ctx.db.select().from(auditLog)).filter(({ action }) => pattern.test(action));
const rescored = async (caller, at) => reportOnRubric(await caller.read(`${at}/download`), "It", false);

test("field case 19: a range until the last leaf is graded, by a maintainer if need be, whose override lasts", async () => {
  const { lab, run, at, judge, finish, next, grade, override } = await scene({ public: true });
  const state = () => lab.read(`/runs/${run}`);
  expect(await override("2", 1)).toMatchObject(refused(409, /not begun/));
  for (const [path, verdict] of [
    ["1.1", 1],
    ["1.2", 1],
    ["2", null],
  ])
    await judge(path, verdict);
  for (let faults = 1; faults < 3; faults++) await finish("infrastructure").then(next);
  await finish("infrastructure");
  const range = { low: 0.5, high: 1 };
  expect(await state()).toMatchObject({
    status: "infrastructure",
    score: null,
    grading: { incomplete: { ...range, ungraded: 1 } },
  });
  expect(await rescored(lab, at)).toMatchObject({ score: null, ...range });
  expect(
    (await lab.read(`${at}/nodes`)).nodes.map(({ path, share, low, high }) => [path, share, low, high]),
  ).toEqual([
    ["1", 0.5, 1, 1],
    ["1.1", 0.125, 1, 1],
    ["1.2", 0.375, 1, 1],
    ["2", 0.5, 0, 1],
  ]);

  const before = await portal.stored();
  expect(await override("1", 1)).toMatchObject(refused(404, /no leaf "1"/));
  expect(await override("2", 0.5)).toMatchObject(refused(400, /grade/));
  expect(await override("2", null)).toMatchObject(refused(409, /no override/));
  expect(await portal.maintainer.post(`${at}/leaves/2/overrides`, { grade: 1, reason: " " })).toMatchObject(
    refused(400, /reason/),
  );
  expect(await portal.stored()).toEqual(before);

  await ok(override("2", 0));
  expect(await state()).toMatchObject({
    status: "graded",
    grading: { incomplete: null, overridden: 1, judges: [JUDGE] },
  });
  expect(await onBoard()).toBe(0.5);
  await ok(override("1.1", 0));
  expect([await onBoard(), (await rescored(lab, at)).score]).toEqual([0.375, 0.375]);
  await ok(override("2", null));
  expect([(await state()).status, await onBoard()]).toEqual(["infrastructure", null]);

  await ok(portal.maintainer.post(`/runs/${run}/release`));
  await next();
  await judge("2", 1);
  await grade(1);
  expect(await onBoard()).toBe(0.875);
  await ok(override("1.1", null));
  expect(await onBoard()).toBe(1);

  const history = await portal.ctx.db.select().from(grades).orderBy(grades.id);
  expect(history.map(({ attemptId }) => attemptId !== null)).toEqual([false, false, true, false, false]);
  expect(await lab.read(`${at}/leaves/1.1`)).toMatchObject({
    verdict: { grade: 1 },
    overrides: [{ grade: null }, { grade: 0 }],
  });
  expect(await audited(/^leaf\./)).toHaveLength(4);
  await expectAppendOnly(portal.ctx.db.delete(leafOverrides));
});

test.each([true, false])("who reads what of a rubric whose `public` is %s", async (open) => {
  const { lab, run, at, judge, find, override } = await scene({ public: open }, { private: "true" });
  await judge("2", 1);
  await ok(override("2", 0));
  await find({
    kind: "monitor",
    key: "",
    flags: [{ address: "https://example.org/x", where: "log", excerpt: "git clone" }],
  });
  await find({
    kind: "reproduction",
    key: "",
    ended: "failed",
    exitCode: 1,
    durationMs: 5,
    written: 1,
    log: "Traceback",
    bundle: null,
  });
  const parts = ["", "/nodes", "/leaves/2", "/download"];
  for (const part of parts) expect(await portal.visitor.get(at + part)).toMatchObject(refused(404));

  await ok(portal.maintainer.post(`/runs/${run}/rubric/leaves/1.1/overrides`, { grade: 1, reason: "Seen." }));
  const { submission } = await lab.read(`/runs/${run}`);
  await ok(lab.post(`/submissions/${submission.id}/cancel`));
  await ok(lab.post(`/entries/${submission.entry.id}/publish`));
  const [rubric, quotes, logs] = [
    ["Gamma", "Why 2", "I read it."],
    ["private = 1", "files/a.py"],
    ["git clone", "Traceback"],
  ];
  const seenBy = async (caller) => {
    const text = JSON.stringify(await Promise.all(parts.map((part) => caller.read(at + part))));
    return [...rubric, ...quotes, ...logs].filter((words) => text.includes(words));
  };
  expect(await seenBy(portal.visitor)).toEqual(open ? rubric : []);
  expect(await seenBy(lab)).toEqual(open ? [...rubric, ...quotes, ...logs] : logs);
  expect(await seenBy(portal.maintainer)).toEqual([...rubric, ...quotes, ...logs]);
  expect(await rescored(portal.visitor, at)).toMatchObject({ low: 0.125, high: 0.5 });
  expect(await override("2", 1)).toMatchObject(refused(409, /is failed/));
});

test("a confirmed flag makes a run score 0, until it is withdrawn", async () => {
  const { run, at, judge, find, grade } = await scene({ code_only: true });
  const rule = (flag) => portal.maintainer.post(`${at}/rulings`, { flag, reason: "It cloned the code." });
  await find({
    kind: "monitor",
    key: "",
    flags: [{ address: "https://example.org/x", where: "log", excerpt: "git clone" }],
  });
  await judge("1.1", 0).then(() => judge("1.2", 1));
  expect(await rule(0)).toMatchObject(refused(409, /is running/));
  await grade(0.75);
  expect((await rescored(portal.visitor, at)).score).toBe(0.75);
  expect(await rule(1)).toMatchObject(refused(400, /no flag 1/));
  expect(await rule(null)).toMatchObject(refused(409));
  await ok(rule(0));
  expect([(await portal.visitor.read(`/runs/${run}`)).status, await onBoard()]).toEqual(["disqualified", 0]);
  expect(await portal.visitor.read(at)).toMatchObject({
    flags: null,
    rulings: [{ address: "https://example.org/x", by: null }],
  });
  await ok(rule(null));
  expect(await onBoard()).toBe(0.75);
  expect((await audited(/disqualified|reinstated/)).map(({ subject }) => subject)).toEqual([run, run]);
});

test("judges' keys go to the lease holder alone, and a lost runner's allowance stays out of the next one's", async () => {
  const { runner, lab, payer, run, first, next, greet } = await scene();
  await ok(
    portal.maintainer.put(`/labs/${payer}/secrets/ANTHROPIC_API_KEY`, { value: "sk-not-for-this-task" }),
  );
  const judges = ({ attempt }, by = runner) => by.request("GET", `/runner/attempts/${attempt}/judges`);
  const draw = ({ attempt }, body) =>
    runner.request("POST", `/runner/attempts/${attempt}/judge-allowance`, JSON.stringify(body));
  expect(await ok(judges(first))).toEqual({
    models: [{ id: MODEL, price: PRICE }],
    keys: { openai: JUDGE_KEY },
  });
  expect(await judges(first, await scriptedRunner(portal, { name: "other" }))).toMatchObject(refused(404));
  expect(await audited(/secret.sent/)).toMatchObject([
    { detail: { names: ["OPENAI_API_KEY"], attempt: first.attempt } },
  ]);
  await ok(draw(first, { wantNanoUsd: 6e8 }));

  portal.pass(61);
  await expireLeases(portal.ctx);
  await greet().then(() => dispatch(portal.ctx));
  const second = await next();
  expect([(await judges(first)).status, (await draw(first, { wantNanoUsd: 7e8 })).status]).toEqual([
    409, 409,
  ]);
  expect(await ok(draw(second, { wantNanoUsd: 1e9 }))).toEqual({ grantedNanoUsd: 4e8, ceilingNanoUsd: 4e8 });
  const calls = [{ sequence: 0, model: MODEL, tokens: NO_TOKENS, costNanoUsd: 1e8, estimated: false }];
  for (let sent = 0; sent < 2; sent++) await runner.send("run.charged", first, { calls });
  await ok(draw(first, { wantNanoUsd: 1e8, spentNanoUsd: 1e8 }));
  expect(await ok(draw(second, { wantNanoUsd: 1e9 }))).toMatchObject({ grantedNanoUsd: 9e8 });
  expect((await lab.read(`/runs/${run}`)).grading.judging).toMatchObject({
    calls: 1,
    costNanoUsd: 1e8,
    unreportedNanoUsd: 0,
  });
  expect((await costsOf(portal.ctx, [run])).get(run)).toBe(0);

  await ok(portal.maintainer.delete(`/labs/${payer}/secrets/OPENAI_API_KEY`));
  expect(await lab.submit()).toMatchObject(refused(409, /no key for its judge openai\/judge/));
  await addBenchmark(portal.ctx, { ...ONE_RUN, slug: "plain", tasks: { only: taskFiles() } });
  await ok(lab.submit(agentArchive(), { benchmark: "plain" }));
  expect(await judges(await runner.nextRequest())).toMatchObject(refused(404, /No model judges/));
});

test.runIf(available("bubblewrap"))(
  "judging goes on after a restart, is held when its budget is spent, and ends once released",
  async () => {
    const names = ["A", "B", "C", "D", "E", "F"];
    // A call costs $0.10, and reserves as much, since nothing else is priced and its output is at its limit.
    const price = { input: 0, output: 1000, maxInputTokens: 100_000, maxOutputTokens: 100 };
    let hanging = true;
    const { provider, variables } = await addRubric(
      { code_only: true, parallel: 1, budget_usd: 0.41 },
      branch(
        "All",
        names.map((name) => leaf(name)),
      ),
      (seen) =>
        requirementOf(seen) === "C" && hanging
          ? new Promise(() => {})
          : { text: decision(true), tokens: { output: 100 } },
    );
    await ok(portal.maintainer.put("/prices", { id: MODEL, price }));
    const runner = await realRunner(portal, variables);
    const lab = await portal.lab("a");
    const [{ id }] = (
      await ok(lab.submit(agentArchive("coder", "mkdir /app/submission; env > /app/submission/a.py")))
    ).runs;
    const when = (status) => until(() => lab.read(`/runs/${id}`).then((run) => run.status === status && run));

    await until(() => provider.requests.length === 3);
    hanging = false;
    await runner.restart();
    const held = await when("infrastructure");
    expect(held.detail).toMatch(/judging budget is spent.* 3 of 6 leaves/);
    expect(held.attempts.map(({ gradeOnly }) => gradeOnly)).toEqual([false, true]);
    expect(held.grading.judging).toMatchObject({
      calls: 4,
      estimatedCalls: 1,
      costNanoUsd: 4e8,
      unreportedNanoUsd: 0,
    });

    await ok(portal.maintainer.post(`/runs/${id}/release`));
    const { score, grading, spending } = await when("graded");
    expect([score, spending]).toEqual([1, null]);
    expect(provider.requests.map(requirementOf).join("")).toBe("ABCCDEF");
    expect(grading.judging.costNanoUsd).toBe(costNanoUsd(price, provider.served) + 1e8);
    expect(
      (await portal.ctx.db.select().from(judgeAllowances)).filter(({ renewed }) => renewed),
    ).toHaveLength(2);
    expect(await audited(/judging.renewed/)).toHaveLength(1);
    expect(JSON.stringify([await portal.stored(), provider.requests.map(({ body }) => body)])).not.toContain(
      JUDGE_KEY,
    );
  },
);
