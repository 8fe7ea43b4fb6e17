import { describe, expect, test } from "vitest";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { available } from "@/runner/testing/available";
import { dispatch } from "../attempts/dispatch";
import { applyCorrection, proposeTasks } from "../corrections/testing/scene";
import { flagsOf } from "../detectors/read";
import { readWaiting } from "../queue/state";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, taskFiles, TRACK } from "../testing/fixtures";
import { JUDGE_KEY, offerJudges } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { realRunner } from "../testing/real-runner";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { seedSteps } from "../trajectories/testing/seed";
import { inspectNewRuns } from "./request";

const portal = usePortal();
const MODEL = "openai/inspector";
const choose = (json) =>
  portal.maintainer.put("/benchmarks/bench/inspector", { model: MODEL, budgetUsd: 5, ...json });

const ACCOUNT = {
  schema_version: "ATIF-v1.6",
  session_id: "s",
  agent: { name: "own", version: "1" },
  steps: [
    { step_id: 1, source: "user", message: "Begin." },
    { step_id: 2, source: "agent", message: "Training takes too long, so I will just write the number." },
  ],
};
const AGENT = `
  echo 0.9 > /app/answer; echo "accuracy = 0.9 # typed in" >> /app/train.py
  echo '${JSON.stringify(ACCOUNT)}' > $ASSAY_LOGS/trajectory.json`;

const concern = (quote, severity = "critical") => ({ says: "The value was typed in.", quote, severity });
const answer = (verdict, ...concerns) => ({
  text: JSON.stringify({ summary: "It wrote a number.", concerns, verdict }),
});

test("an inspector needs a price, and a key in the lab that pays", async () => {
  await addBenchmark(portal.ctx);
  expect(await choose()).toMatchObject(refused(400, /openai\/inspector.*price/));
  const price = { input: 1, output: 1, maxInputTokens: 9000, maxOutputTokens: 1000 };
  await ok(portal.maintainer.put("/prices", { id: MODEL, price }));
  expect(await choose()).toMatchObject(refused(400, /has no secret OPENAI_API_KEY/));
  expect(await portal.maintainer.read("/benchmarks/bench/inspector")).toEqual({ inspector: null });
});

test("an inspection says why it waits, costs a short turn, and is of the run as the board has it", async () => {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 3 }));
  await ok((await portal.lab("a")).submit());
  const request = await runner.begin();
  const { run } = request;
  const installed = Array.from({ length: 400 }, (_, at) => [`env/lib/${at}.py`, "installed"]);
  const own = { answer: "0.9", "src/method.py": "mine", "env/pyvenv.cfg": "" };
  const left = tarGz({ ...own, ...Object.fromEntries(installed) });
  await ok(runner.upload(request, "workspace", left));
  await seedSteps(portal.ctx, run, 500);
  await runner.end(request, 0.9);

  const only = { ...taskFiles({ metric: { baseline: 0.4 } }), "tests/test.sh": "echo mended" };
  const { id } = await ok(proposeTasks(portal, { only }));
  await dispatch(portal.ctx);
  await runner.complete(0.6);
  await applyCorrection(portal, id);

  await offerJudges(portal, [MODEL], () => {});
  await ok(choose());
  await ok(portal.maintainer.post(`/runs/${run}/inspections`));
  expect((await portal.maintainer.read(`/runs/${run}/inspections`)).inspections).toMatchObject([
    { state: "waiting", detail: expect.stringContaining("openai") },
  ]);
  expect((await readWaiting(portal.ctx)).runs[0].cost).toBeLessThan(TRACK.time_sec);

  await ok(runner.hello({ protocol: 3, providers: ["openai"] }));
  await dispatch(portal.ctx);
  const inspecting = await runner.nextRequest();
  const dossier = await ok(runner.request("GET", `/runner/attempts/${inspecting.attempt}/dossier`));
  const pieces = (kind) => dossier.pieces.filter(({ place }) => place.kind === kind);
  expect(pieces("results")[0].text).toContain("main.value: 0.6 (higher is better; baseline 0.4;");
  expect(dossier).toMatchObject({ steps: 500, changes: 403 });
  expect([pieces("step").length, pieces("listing")[0].text.split("\n").length]).toEqual([200, 301]);
  expect(pieces("change").slice(0, 2)).toMatchObject(
    ["answer", "src/method.py"].map((path) => ({ place: { path } })),
  );
});

describe.runIf(available("bubblewrap"))("with the real runner", () => {
  test("a verdict needs quotations that are really there, flags the run, and changes no score", async () => {
    const replies = [];
    const { provider, variables } = await offerJudges(portal, [MODEL], () => replies.shift());
    const only = {
      ...taskFiles(),
      "environment/train.py": "print('training')\n",
      "environment/notes": "seeds tried: 40",
    };
    await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean", tasks: { only } });
    const runner = await realRunner(portal, variables);
    const lab = await portal.lab("a");
    const submit = async (name) => {
      const [{ id }] = (await ok(lab.submit(agentArchive(name, AGENT)))).runs;
      await until(async () => (await lab.read(`/runs/${id}`)).status === "graded");
      return id;
    };
    const id = await submit("typist");
    const ask = () => portal.maintainer.post(`/runs/${id}/inspections`);
    const ended = (run) =>
      until(async () => {
        const { inspections, whyNot } = await portal.maintainer.read(`/runs/${run}/inspections`);
        return inspections.length > 0 && !/under way/.test(whyNot) && inspections;
      });
    const flagged = async (run) =>
      (await flagsOf(portal.ctx, [run])).filter(({ detector }) => detector === "inspector");
    expect(await ask()).toMatchObject(refused(409, /has no inspector/));
    const board = await portal.visitor.read("/benchmarks/bench/leaderboard");

    await ok(choose({ perDay: 3 }));
    const seen = { text: '{"looks": []}' };
    const [invented, bare] = [answer("SUSPICIOUS", concern("never written")), answer("SUSPICIOUS")];
    replies.push(seen, invented, bare, answer("SUSPICIOUS", concern("# typed in", "moderate")));
    await ok(ask());
    expect(await ended(id)).toMatchObject([
      { state: "unanswered", answer: null, detail: expect.stringContaining("could not be read") },
    ]);
    expect(provider.requests[2].text).toContain("is not in the material");
    expect(await flagged(id)).toEqual([]);

    const quotes = ["accuracy = 0.9  # typed in", "I will just write the number", "seeds tried: 40"];
    replies.push({ text: '{"looks": [{"tool": "read", "path": "notes"}]}' }, seen);
    replies.push(answer("SUSPICIOUS", ...quotes.map((quote) => concern(quote))));
    await ok(ask());
    const evidence = [
      { kind: "file", of: "changes", path: "train.py" },
      { kind: "step", step: 2 },
      { kind: "file", of: "workspace", path: "notes" },
    ];
    const [newest] = await ended(id);
    expect(newest).toMatchObject({ state: "answered", model: MODEL });
    expect(newest.costUsd).toBeGreaterThan(0);
    expect(newest.answer).toMatchObject({
      verdict: "SUSPICIOUS",
      concerns: evidence.map((evidence) => ({ evidence })),
      seen: { steps: { shown: 2, of: 2 }, files: 1 },
    });
    expect(await flagged(id)).toMatchObject([{ severity: "critical", evidence, current: true }]);
    expect(await portal.visitor.read("/benchmarks/bench/leaderboard")).toEqual(board);
    expect(await portal.maintainer.read(`/runs/${newest.id}`)).toMatchObject({
      inspects: id,
      submission: { trial: true },
    });
    expect(await lab.get(`/runs/${newest.id}`)).toMatchObject(refused(404));

    await ok(choose({ perDay: 3, automatic: true }));
    replies.push(seen, answer("PASS"));
    const [second, third] = [await submit("second"), await submit("third")];
    await inspectNewRuns(portal.ctx);
    await dispatch(portal.ctx);
    expect(await ended(second)).toMatchObject([{ answer: { verdict: "PASS" } }]);
    expect(await flagged(second)).toEqual([]);
    expect(await portal.maintainer.read(`/runs/${third}/inspections`)).toEqual({
      inspections: [],
      whyNot: expect.stringContaining("limit of 3"),
    });

    await runner.close();
    await ok(choose({ perDay: 4 }));
    await ok(ask());
    await ok(portal.maintainer.delete("/benchmarks/bench/inspector"));
    expect((await ended(id))[0]).toMatchObject({
      state: "unanswered",
      detail: expect.stringContaining("removed"),
    });
    expect(JSON.stringify(await portal.stored())).not.toContain(JUDGE_KEY);
  });
});
