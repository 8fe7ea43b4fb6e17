import { describe, expect, onTestFinished, test } from "vitest";
import { isFinal } from "@/lib/contracts/status";
import { allowances, artifacts, grades } from "@/lib/db";
import { FAULTS, startProvider } from "@/runner/gateway/testing/provider";
import { available } from "@/runner/testing/available";
import { sendNotices } from "../notices/send";
import { spendingOf } from "../spending/totals";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { realRunner } from "../testing/real-runner";
import { until, untilFinished } from "../testing/until";
import { dispatch } from "./dispatch";

const portal = usePortal();

const savedKinds = async () => (await portal.ctx.db.select().from(artifacts)).map(({ kind }) => kind).sort();

async function evaluate(script) {
  await realRunner(portal);
  const lab = await portal.lab("a");
  const { id } = await ok(lab.submit(agentArchive("probe", script)));
  const { runs } = await untilFinished(lab, { id });
  const logOf = async ({ id }) => (await lab.read(`/runs/${id}/logs`)).chunks;
  return { run: await lab.read(`/runs/${runs[0].id}`), runs, logOf };
}

describe.runIf(available("bubblewrap"))("with the real runner and sandbox", () => {
  test("each run gets its own seed, and its value reaches the board", async () => {
    await addBenchmark(portal.ctx, { tasks: { only: taskFiles({ metric: { reference: 2 ** 31 } }) } });
    const { run, runs, logOf } = await evaluate(
      'echo "seed $ASSAY_SEED"; echo "$ASSAY_SEED" > "$ASSAY_WORKSPACE/answer"',
    );
    expect(runs.map(({ score }) => score)).toEqual(runs.map(({ seed }) => seed / 2 ** 31));
    expect(new Set(runs.map(({ seed }) => seed)).size).toBe(3);
    expect(await logOf(run)).toContainEqual({ attempt: 1, source: "agent", text: `seed ${run.seed}\n` });
    expect(run.attempts).toMatchObject([{ sandbox: "bubblewrap", agentEnd: { reason: "finished" } }]);
    const [entry] = (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries;
    expect(entry.score).toBe(Math.max(...runs.map(({ score }) => score)));
  });

  test.each([
    ["set-up", { assay: { setup: "echo no such package; exit 1" } }, {}],
    ["image", {}, { "environment/Dockerfile": "FROM localhost/assay-absent:1\nCOPY absent /app/" }],
  ])("field case 7: the task's %s fails before the agent starts", async (_, options, more) => {
    const files = { ...taskFiles(options), ...more };
    await addBenchmark(portal.ctx, { runs_per_task: 1, tasks: { only: files } });
    const { run, logOf } = await evaluate('echo ran; echo 1 > "$ASSAY_WORKSPACE/answer"');

    expect(run).toMatchObject({ status: "infrastructure", score: null });
    expect(run.attempts).toMatchObject(Array(3).fill({ state: "infrastructure", startedAt: null }));
    const { messages } = await portal.stored();
    expect(messages.map((row) => JSON.parse(JSON.parse(row).body).data.seed)).toEqual(
      Array(3).fill(run.seed),
    );
    expect((await logOf(run)).filter(({ source }) => source === "agent")).toEqual([]);
    expect((await portal.visitor.read("/benchmarks/bench/leaderboard?stat=mean")).entries).toMatchObject([
      { score: null, runs: 0 },
    ]);
  });

  test("a broken grader is our fault, and the agent is not run again for it", async () => {
    await addBenchmark(portal.ctx, {
      runs_per_task: 1,
      tasks: { only: { ...taskFiles(), "tests/test.sh": "exit 1" } },
    });
    const { run, logOf } = await evaluate("echo ran");
    expect(run.status).toBe("infrastructure");
    expect(run.attempts.map(({ gradeOnly }) => gradeOnly)).toEqual([false, true, true]);
    expect((await logOf(run)).filter(({ source }) => source === "agent")).toHaveLength(1);
  });

  test("an agent that leaves nothing has failed, and is not tried again", async () => {
    await addBenchmark(portal.ctx, { runs_per_task: 1 });
    const { run } = await evaluate("exit 3");
    expect(run).toMatchObject({
      status: "failed",
      attempts: [{ agentEnd: { reason: "crashed", exitCode: 3 } }],
    });
  });

  test("field case 13: two of three sub-tasks are done when the agent crashes", async () => {
    const subtasks = ["one", "two", "three"].map((slug) => ({
      slug,
      primary: slug === "one",
      metrics: [{ slug: "value", key: slug, baseline: 0.1, reference: 1 }],
    }));
    const grader = 'cp "$ASSAY_WORKSPACE/answer" "$ASSAY_VERIFIER_LOGS/reward.json"';
    const only = { ...taskFiles({ assay: { subtasks } }), "tests/test.sh": grader };
    await addBenchmark(portal.ctx, { runs_per_task: 1, tasks: { only } });
    const { run, logOf } = await evaluate(
      `echo '{"one": 0.5, "two": 0.25}' > /app/answer; echo notes > $ASSAY_LOGS/notes; printf "on the third"; kill -SEGV $$`,
    );

    expect(run).toMatchObject({ status: "graded", attempts: [{ agentEnd: { reason: "crashed" } }] });
    expect((await portal.ctx.db.select().from(grades)).map(({ results }) => results)).toEqual([
      { one: { value: 0.5 }, two: { value: 0.25 }, three: { value: null } },
    ]);
    expect(await logOf(run)).toContainEqual(
      expect.objectContaining({ source: "agent", text: expect.stringContaining("on the third") }),
    );
    expect(await savedKinds()).toEqual(["logs", "start"]);
  });

  describe("and a model", () => {
    const KEY = "sk-test-5c1d0e8f7a6b4c3d2e1f";
    /** Makes calls until it has five answers, which it counts in its workspace. Each costs 10 cents. */
    const AGENT = `
      import fs from "node:fs";
      const { env } = process;
      console.log("seed", env.ASSAY_SEED, "resumed", env.ASSAY_RESUMED, "budget", env.ASSAY_BUDGET_USD);
      fs.appendFileSync(env.ASSAY_LOGS + "/lives", "x");
      console.log("lives", fs.readFileSync(env.ASSAY_LOGS + "/lives", "utf8"));
      for (let done = Number(fs.readFileSync("/app/answer", "utf8")); done < 5; ) {
        const reply = await fetch(env.OPENAI_BASE_URL + "/chat/completions", {
          method: "POST",
          headers: { authorization: "Bearer " + env.OPENAI_API_KEY },
          body: JSON.stringify({ model: "m", max_tokens: 100, messages: [{ role: "user", content: "Go on" }] }),
        });
        if (!reply.ok) await new Promise(() => setInterval(() => {}, 1000));
        fs.writeFileSync("/app/answer", String(++done));
      }`;

    async function launch({ budget, fault = () => undefined, pauseSec = 86_400, hurry = 100 }) {
      const script = async ({ index }) => ({ fault: await fault(index), tokens: { input: 5, output: 100 } });
      const provider = await startProvider({ key: KEY, script });
      onTestFinished(() => provider.close());
      const price = { input: 0, output: 1000, maxInputTokens: 1000, maxOutputTokens: 100 };
      await ok(portal.maintainer.put("/prices", { id: "openai/m", price }));
      await addBenchmark(portal.ctx, { runs_per_task: 1, tracks: [{ ...TRACK, budget_usd: budget }] });
      const variables = {
        ASSAY_UPSTREAMS: `openai=${provider.url}`,
        ASSAY_PAUSE_SEC: String(pauseSec),
        ASSAY_CHECKPOINT_SEC: "86400",
      };
      await realRunner(portal, variables, { hurry });

      const lab = await portal.lab("a");
      await ok(lab.put("/labs/a/secrets/OPENAI_API_KEY", { value: KEY }));
      const manifest = {
        command: "node --input-type=module < run.sh",
        model: "openai/m",
        secrets: ["OPENAI_API_KEY"],
      };
      const [{ id }] = (await ok(lab.submit(agentArchive("caller", AGENT, manifest)))).runs;
      const when = (condition) =>
        until(async () => {
          const run = await lab.read(`/runs/${id}`);
          return (condition(run) || isFinal(run.status)) && run;
        });
      const said = async () =>
        (await lab.read(`/runs/${id}/logs`)).chunks
          .flatMap(({ source, text }) => (source === "agent" ? text : []))
          .join("");
      return { lab, provider, when, said, ended: () => when(() => false) };
    }

    test("a run stopped by its cap is still graded, and its spending brings checkpoints forward", async () => {
      const checkpointed = async () => (await savedKinds()).includes("checkpoint");
      const fault = async (index) => void (index === 1 && (await until(checkpointed)));
      const { provider, ended } = await launch({ budget: 0.3, fault });
      const run = await ended();
      expect(run).toMatchObject({
        status: "graded",
        score: 3,
        attempts: [{ agentEnd: { reason: "budget-limit" } }],
      });
      expect(provider.bills).toHaveLength(3);
      expect(await spendingOf(portal.ctx, run.id)).toMatchObject({
        costNanoUsd: 0.3e9,
        unreportedNanoUsd: 0,
      });
    });

    test("a run whose budget went with its earlier attempts is held, and not graded on the starting files", async () => {
      const fault = () => FAULTS.paymentRequired;
      const { lab, when, ended } = await launch({ budget: 1, fault, pauseSec: 1, hurry: 1000 });
      const { id } = await when(({ status, attempts }) => status === "paused" && attempts[0].endedAt);
      await portal.ctx.db.update(allowances).set({ settledNanoUsd: 1e9 });

      await ok(lab.post(`/runs/${id}/resume`));
      expect(await ended()).toMatchObject({
        status: "infrastructure",
        score: null,
        detail: expect.stringContaining("used the budget"),
      });
    });

    test("field case 15: a 402 in mid-run pauses it, its owner is told, and it goes on with the same seed", async () => {
      let broke = true;
      const fault = (index) => (index >= 2 && broke ? FAULTS.paymentRequired : undefined);
      const { lab, provider, when, said, ended } = await launch({ budget: 1, fault, pauseSec: 20 });

      const paused = await when(({ status, attempts }) => status === "paused" && attempts[0].endedAt);
      expect(paused).toMatchObject({
        status: "paused",
        score: null,
        detail: expect.stringContaining("no credit"),
      });
      expect(await savedKinds()).toEqual(["checkpoint", "logs", "start"]);
      await sendNotices(portal.ctx);
      expect(portal.mails.filter((mail) => mail.includes(paused.id))).toEqual([
        expect.stringContaining("owner@a.test"),
      ]);
      await dispatch(portal.ctx);
      expect((await lab.read(`/runs/${paused.id}`)).attempts).toHaveLength(1);

      broke = false;
      await ok(lab.post(`/runs/${paused.id}/resume`));
      const run = await ended();
      expect(run).toMatchObject({ status: "graded", score: 5, seed: paused.seed });
      expect(await said()).toBe(
        `seed ${run.seed} resumed undefined budget 1\nlives x\nseed ${run.seed} resumed 1 budget 0.8\nlives xx\n`,
      );
      expect(provider.bills).toHaveLength(5);
      expect(await spendingOf(portal.ctx, run.id)).toMatchObject({
        costNanoUsd: 0.5e9,
        unreportedNanoUsd: 0,
      });
      expect(await savedKinds()).toEqual(["logs", "start"]);
      expect(await lab.post(`/runs/${run.id}/resume`)).toMatchObject(refused(409, /is graded/));
      expect(JSON.stringify(await portal.stored())).not.toContain(KEY);
    });

    test("field case 15: ten minutes of 429 are waited out in the same attempt", async () => {
      let waitedSec = 0;
      const limited = { ...FAULTS.rateLimit, headers: { "retry-after": "60" } };
      const fault = (index) => (index >= 1 && (waitedSec += 60) <= 600 ? limited : undefined);
      const { lab, ended } = await launch({ budget: 1, fault, hurry: 1000 });
      const run = await ended();
      expect(run).toMatchObject({
        status: "graded",
        score: 5,
        attempts: [{ agentEnd: { reason: "finished" } }],
      });
      const { chunks } = await lab.read(`/runs/${run.id}/logs`);
      expect(chunks.map(({ text }) => text).join("")).toMatch(/Paused, .*429[^]*The pause is over/);
    });
  });
});
