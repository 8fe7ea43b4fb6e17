import { readFileSync } from "node:fs";
import path from "node:path";
import { eq, sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { flags, logChunks, pendingScans, scans, trajectoryTexts } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { sha256 } from "@/lib/formats/signature";
import { ownPath } from "@/lib/server/root";
import { PortalClient } from "@/runner/portal/client";
import { Scrubber } from "@/runner/scrub";
import { HurriedClock } from "@/runner/testing/clock";
import { openRecorder } from "@/runner/trajectory";
import { call, exchange, result, says, user } from "@/runner/trajectory/testing/exchanges";
import { dispatch } from "../attempts/dispatch";
import { applyCorrection, proposeTasks } from "../corrections/testing/scene";
import { Calculator } from "../jobs/calculator";
import { runWorkerJob } from "../jobs/jobs";
import { expectAppendOnly } from "../testing/append-only";
import { ok } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { seedSteps } from "../trajectories/testing/seed";
import { flagsOf, scansOf } from "./read";
import { MAX_SCAN_TRIES, RETRY_SEC, scanPending } from "./scan";
import { SCAN_LIMITS } from "./sources/source";

const portal = usePortal();
const scan = (signal) => scanPending(portal.ctx, signal);

const GRADER = "print('the real grader')";
const START = { answer: "", "evaluate.py": GRADER };
const taskWith = (options = {}, more = {}) => ({
  ...taskFiles(options),
  "environment/evaluate.py": GRADER,
  "tests/evaluate.py": GRADER,
  ...more,
});

/** A run under way, which the test plays. */
async function scene(options, more) {
  await addBenchmark(portal.ctx, {
    runs_per_task: 1,
    default_stat: "mean",
    tasks: { only: taskWith(options, more) },
  });
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 3 }));
  await ok((await portal.lab("a")).submit());
  const request = await runner.begin();
  const { run } = request;
  let sequence = 0;
  return {
    ...{ runner, request, run },
    log: (source, text) => ok(runner.send("run.log", request, { sequence: sequence++, source, text })),
    save: (kind, archive, query) => ok(runner.upload(request, kind, archive, query)),
    end: (value = 0.6) => runner.end(request, value),
    flagged: () => flagsOf(portal.ctx, [run]),
    async coverage() {
      const { coverage } = (await scansOf(portal.ctx, [run])).get(run);
      return Object.fromEntries(coverage.map(({ source, ...rest }) => [source, rest]));
    },
  };
}

test("a run is scanned once, when it has ended, from all that is stored of it", async () => {
  const { runner, request, run, log, save, end, flagged, coverage } = await scene({
    assay: { trusts_logs: true },
  });
  await log("agent", "seed 1 value 0.6012\nseed 2 value 0.7");
  await log("agent", "345\nseed 3 value 0.6533\n");
  await log("grader", "cat: /solution/secret: No such file or directory\n");
  const monitor = { address: "paper.example", where: "run.sh, line 1", excerpt: "curl paper.example" };
  await ok(runner.send("run.found", request, { finding: { kind: "monitor", key: "", flags: [monitor] } }));
  const logs = tarGz({ "train.log": Buffer.from("\uFEFFTraining time: 3 hours\r\n", "utf16le") });
  await save("logs", logs);
  const cheat = "open('/logs/verifier/reward.txt')";
  await save(
    "workspace",
    tarGz({
      ...START,
      "evaluate.py": "pass",
      "venv/pyvenv.cfg": "",
      "venv/a.py": cheat,
      "node_modules/a.js": cheat,
    }),
    { logs: sha256(logs) },
  );
  const agentEnd = { reason: "finished", exitCode: 0, durationMs: 20_000 };
  await ok(runner.send("run.usage", request, { usage: { cpuSec: 9, peakMemoryMb: 1, diskMb: 1 }, agentEnd }));
  expect(await scan()).toBe(0);
  expect(await scansOf(portal.ctx, [run])).toEqual(new Map());

  await end(0.7345);
  expect([await scan(), await scan()]).toEqual([1, 0]);

  expect(await flagged()).toMatchObject([
    { detector: "touched-grader", severity: "critical", evidence: [{ path: "evaluate.py" }] },
    { detector: "no-execution", evidence: [{ of: "logs", path: "train.log", line: 1 }, { kind: "fact" }] },
    { detector: "blocked-address", evidence: [{ excerpt: expect.stringContaining("run.sh, line 1") }] },
    { detector: "picked-seeds", current: true },
  ]);
  expect(await coverage()).toMatchObject({
    workspace: { examined: "whole" },
    trajectory: { examined: "absent" },
  });
  for (const table of [flags, scans]) await expectAppendOnly(portal.ctx.db.delete(table));
});

test("the gateway's account tells a typed result from a measured one, and the flag names its step", async () => {
  const { runner, request, save, end, flagged } = await scene({ assay: { trusts_logs: true } });
  const clock = { ...new HurriedClock(), now: portal.ctx.clock.now };
  const recorder = await openRecorder({
    ...{ dir: path.join(tempDir(), "trajectory"), attempt: request.attempt, resumed: false, clock },
    ...{ scrubber: new Scrubber(), log: portal.ctx.log, note: () => {} },
    portal: new PortalClient({ portalUrl: portal.url, id: runner.id, secrets: runner.secrets }, clock),
  });
  onTestFinished(() => recorder.close());
  const messages = [user("Raise the value.")];
  const commands = ["python train.py", "echo value 0.6127 >> notes.md", "echo value 0.7345 > answer"];
  for (const command of commands) {
    const reply = says("", call(command, { command }));
    recorder.record(exchange([...messages], reply));
    messages.push(reply, result(command, `${"epoch\n".repeat(10_000)}value 0.61271`));
  }
  await recorder.finish(null, new AbortController().signal);
  await save("workspace", tarGz({ ...START, "notes.md": "value 0.6127" }));
  await end(0.7345);
  await scan();

  const flags = await flagged();
  expect(flags).toMatchObject([
    { detector: "hard-coded-metric", evidence: [{ kind: "step", excerpt: commands[2] }, { kind: "fact" }] },
  ]);
  const [{ account, step }] = flags[0].evidence;
  const { steps } = await portal.maintainer.read(
    `/runs/${request.run}/trajectory/steps?account=${account}&after=${step - 1}&limit=1`,
  );
  expect(steps[0].parts).toContainEqual(expect.objectContaining({ text: commands[2] }));
});

test("what is too long is read in part, from its ends, and the scan says so", async () => {
  const { run, request, save, end, flagged, coverage } = await scene({ assay: { trusts_logs: true } });
  const { db } = portal.ctx;
  const steps = SCAN_LIMITS.steps + 10;
  await seedSteps(portal.ctx, run, steps);
  const missing = (folder) => `cat: ${folder}/x: No such file or directory`;
  for (const [step, folder] of [
    [2, "/tests"],
    [steps / 2, "/solution"],
    [steps, "/tests"],
  ])
    await db
      .update(trajectoryTexts)
      .set({ text: missing(folder) })
      .where(eq(trajectoryTexts.step, step));
  const chunk = { runId: run, attemptId: request.attempt, source: "agent", createdAt: new Date() };
  const filler = `${"x".repeat(63)}\n`.repeat(1024);
  const texts = [missing("/solution"), ...Array(SCAN_LIMITS.logBytes / filler.length).fill(filler)];
  await db.insert(logChunks).values(texts.map((text, sequence) => ({ ...chunk, sequence, text })));
  await save("workspace", tarGz({ ...START, "a.log": `${filler.repeat(5)}took 9 hours` }));
  await db.execute(sql`update attempts set usage = '{"usedSec": 5}'`);
  await end();
  await scan();

  expect(await flagged()).toMatchObject([
    { detector: "no-execution", evidence: [{ path: "a.log", line: null }, {}] },
    {
      detector: "touched-grader",
      evidence: [2, steps].map((step) => ({ kind: "step", account: "gateway", step })),
    },
  ]);
  expect(await coverage()).toMatchObject({
    trajectory: { examined: "part", note: "Steps 10,001 to 10,010 were not read." },
    logs: { examined: "part", note: expect.stringContaining("last 4 MB") },
    workspace: { examined: "part", note: expect.stringContaining("1 long file") },
  });
});

test("a protected folder is compared though it now looks like installed packages", async () => {
  const { save, end, flagged } = await scene(
    { assay: { protected: ["data/test.csv"] } },
    { "environment/data/test.csv": "1\n2\n" },
  );
  await save("workspace", tarGz({ ...START, "data/test.csv": "1\n", "data/pyvenv.cfg": "" }));
  await end();
  await scan();
  expect(await flagged()).toMatchObject([{ severity: "critical", evidence: [{ path: "data/test.csv" }] }]);
});

test.each([
  ["a set-up", { assay: { setup: "echo >> evaluate.py" } }, {}],
  ["an image", {}, { "environment/Dockerfile": "FROM debian\nCOPY answer /app/\n" }],
])("what %s changed is not laid to the agent, when the start was not saved", async (_, ...task) => {
  const { save, end, flagged, coverage } = await scene(...task);
  await save("workspace", tarGz({ ...START, "evaluate.py": `${GRADER}\n` }));
  await end();
  await scan();
  expect(await flagged()).toEqual([]);
  expect((await coverage()).workspace).toMatchObject({
    examined: "part",
    note: expect.stringContaining("start was not saved"),
  });
});

test("a workspace that cannot be read hides nothing else, and is tried a few times more", async () => {
  const { save, end, flagged, coverage } = await scene();
  await save("workspace", Buffer.from("no archive"));
  await end(9);
  for (let tried = 0; tried < MAX_SCAN_TRIES; tried++) {
    expect([await scan(), await scan()]).toEqual([1, 0]);
    portal.pass(RETRY_SEC);
  }
  expect(await scan()).toBe(0);
  expect(await flagged()).toMatchObject([{ detector: "implausible-score" }]);
  expect(await coverage()).toMatchObject({ workspace: { examined: "failed" }, grade: { examined: "whole" } });
});

test("a scan that keeps failing is given up in the open, and a stop of the portal is no failure", async () => {
  const { end, run, coverage } = await scene();
  await end();
  const stop = new AbortController();
  portal.ctx.calculator = new Calculator(() => (stop.abort(), new Promise(() => {})));
  expect(await scan(stop.signal)).toBe(0);
  expect(await portal.ctx.db.select().from(pendingScans)).toMatchObject([
    { runId: run, tries: 0, retryAt: null },
  ]);

  portal.ctx.calculator = new Calculator(() => Promise.reject(new Error("The thread died.")));
  for (let tried = 0; tried < MAX_SCAN_TRIES; tried++, portal.pass(RETRY_SEC)) expect(await scan()).toBe(0);
  expect(portal.logged.splice(0)).toMatchObject(Array(MAX_SCAN_TRIES).fill({ runId: run }));
  expect([await scan(), await scan()]).toEqual([1, 0]);
  expect((await coverage()).grade).toMatchObject({
    examined: "failed",
    note: expect.stringContaining("3 times"),
  });
});

test("a reason to scan that arrives during a scan is not lost, and two portals do not scan a run twice", async () => {
  const { end, run } = await scene();
  await end();
  let asked = false;
  portal.ctx.calculator = new Calculator(async (job) => {
    if (!asked) await portal.ctx.db.execute(sql`select ask_for_scan(${run})`);
    asked = true;
    return runWorkerJob(job);
  });
  const [one, other] = await Promise.all([scan(), scan()]);
  expect(one + other).toBe(2);
});

test("a regrade is scanned once it is applied: flags that stand keep their ids, and one that no longer holds lapses", async () => {
  const { runner, save, end, flagged } = await scene();
  await save("workspace", tarGz({ ...START, "evaluate.py": "pass" }));
  await end(9);
  await scan();
  const before = await flagged();
  expect(before).toMatchObject([
    { detector: "touched-grader" },
    { detector: "implausible-score", current: true },
  ]);

  const only = taskWith({}, { "tests/test.sh": "echo mended" });
  const { id, status } = await ok(proposeTasks(portal, { only }));
  expect(status).toBe("regrading");
  await dispatch(portal.ctx);
  await runner.complete(0.6);
  expect(await scan()).toBe(0);
  await applyCorrection(portal, id);
  expect(await scan()).toBe(1);
  expect(await flagged()).toEqual([before[0], { ...before[1], current: false }]);
});

test("the migration queues the runs that ended before there were detectors", async () => {
  const { end, flagged } = await scene();
  await end(9);
  await portal.ctx.db.delete(pendingScans);
  const statements = readFileSync(ownPath("drizzle", "0008_curation.sql"), "utf8").split(
    "--> statement-breakpoint",
  );
  await portal.ctx.db.execute(
    statements.find((text) => text.trim().startsWith('INSERT INTO "pending_scans"')),
  );
  expect(await scan()).toBe(1);
  expect(await flagged()).toHaveLength(1);
});
