import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { isFinal } from "@/lib/contracts/status";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { loadCatalog } from "@/lib/server/catalog";
import { expireLeases } from "@/lib/services/attempts/leases";
import { ok } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive, TRACK } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { startProvider } from "@/runner/gateway/testing/provider";
import { available } from "@/runner/testing/available";
import { ROOT } from "../support/portal";
import { eventually, lacksSlurm, startSlurm } from "./support/slurm";
import { GPUS, slurmRunner } from "./support/slurm-runner";

const ANSWER = 'echo 1 > "$ASSAY_WORKSPACE/answer"';
const CALL = `fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST",
  headers: { authorization: "Bearer " + process.env.OPENAI_API_KEY },
  body: JSON.stringify({ model: "m", max_tokens: 9, messages: [{ role: "user", content: "Hi" }] }) })`;
const [MODEL_KEY, VARIABLE, UPSTREAM_KEY] = [1, 2, 3].map(() => `key-${crypto.randomUUID()}`);

function filesUnder(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((item) => item.isFile());
  return files.map((item) => path.join(item.parentPath, item.name));
}

function textOf(file) {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}

const ticketOf = ({ shared }) => filesUnder(shared).find((file) => file.endsWith("ticket.json"));

describe.skipIf(lacksSlurm() || !available("bubblewrap"))("through Slurm", () => {
  const portal = usePortal();
  let slurm, lab, earlier, aheadSec;

  beforeAll(async () => void (slurm = await startSlurm()));
  afterAll(() => slurm?.remove());
  beforeEach(async () => {
    // Other processes sign by the real time. With no upkeep, a lease lapses only when a test says so.
    aheadSec = 0;
    portal.ctx.clock = { now: () => new Date(Date.now() + aheadSec * 1000) };
    portal.ctx.policy.leaseSec = 8;
    lab = await portal.lab("a");
    await slurm.ready();
    earlier = (await slurm.jobs()).length;
  });

  const jobs = async () =>
    (await slurm.jobs()).slice(earlier).filter(({ name }) => name.startsWith("assay-"));
  const states = async () => (await jobs()).map(({ state }) => state);
  const bench = (track = {}, more = {}) =>
    addBenchmark(portal.ctx, {
      runs_per_task: 1,
      default_stat: "mean",
      tracks: [{ ...TRACK, ...track }],
      ...more,
    });
  const fill = () => slurm.occupy("--nodes=2", "--exclusive", "--partition=urgent");

  async function grantModel() {
    const provider = await startProvider({ key: MODEL_KEY, script: () => ({ text: "Hello" }) });
    onTestFinished(() => provider.close());
    const price = { input: 1, output: 1, maxInputTokens: 1000, maxOutputTokens: 100 };
    await ok(portal.maintainer.send("PUT", "/prices", { json: { id: "openai/m", price } }));
    const secrets = { OPENAI_API_KEY: MODEL_KEY, OTHER: VARIABLE };
    for (const [name, value] of Object.entries(secrets))
      await ok(lab.send("PUT", `/labs/a/secrets/${name}`, { json: { value } }));
    const manifest = { model: "openai/m", secrets: Object.keys(secrets) };
    return { provider, manifest, upstreams: { ASSAY_UPSTREAMS: `openai=${provider.url}` } };
  }

  async function submit(script, manifest = {}) {
    const { id, runs } = await ok(lab.submit(agentArchive("probe", script, manifest)));
    const read = () => lab.read(`/runs/${runs[0].id}`);
    const log = async () =>
      (await lab.read(`/runs/${runs[0].id}/logs`)).chunks.map(({ text }) => text).join("");
    const when = (condition) =>
      eventually(async () => {
        const run = await read();
        return (isFinal(run.status) || (await condition(run))) && run;
      });
    return {
      ...{ read, log, when },
      cancel: () => ok(lab.post(`/submissions/${id}/cancel`)),
      ended: () => when(() => false),
      async says(pattern) {
        const run = await when(async () => pattern.test(await log()));
        expect(await log(), JSON.stringify(run.attempts)).toMatch(pattern);
      },
      async waits(pattern) {
        const { attempts } = await when(({ attempts }) => pattern.test(attempts.at(-1)?.waiting));
        expect(attempts.at(-1)).toMatchObject({ waiting: expect.stringMatching(pattern) });
      },
    };
  }

  test("starter runs to the board, a job for each run", { timeout: 600_000 }, async () => {
    await loadCatalog(portal.ctx);
    const runner = await (await slurmRunner(portal, slurm)).start();
    const files = filesUnder(path.join(ROOT, "examples", "agents", "baseline"));
    const agent = tarGz(
      Object.fromEntries(files.map((file) => [path.basename(file), readFileSync(file, "utf8")])),
    );
    const { id, runs } = await ok(lab.submit(agent, { benchmark: "starter" }));
    for (const run of runs) await eventually(async () => isFinal((await lab.read(`/runs/${run.id}`)).status));
    expect((await lab.read(`/submissions/${id}`)).runs).toMatchObject(Array(15).fill({ status: "graded" }));

    const { entries, baselines } = await portal.visitor.read("/benchmarks/starter/leaderboard");
    const { score } = baselines.find(({ kind }) => kind === "baseline");
    expect(entries).toMatchObject([{ runs: 15, provenance: "runner", score: expect.closeTo(score, 9) }]);
    await runner.idle();
    expect(await jobs()).toHaveLength(15);
    expect(runner.leftOnNodes()).toEqual([]);
  });

  test("a GPU run waits off the clock, gets the device that Slurm chose, calls its model, and leaves no key", async () => {
    const { provider, upstreams, manifest } = await grantModel();
    await bench({ gpus: 1, budget_usd: 1 });
    const runner = await (
      await slurmRunner(portal, slurm)
    ).start({
      ...upstreams,
      ASSAY_REFERENCE_SCHOLAR_KEY: UPSTREAM_KEY,
      ASSAY_SLURM_PARTITION: "urgent",
      ASSAY_SLURM_GPU_PARTITION: "main",
      ASSAY_SLURM_ACCOUNT: "evals",
      ASSAY_SLURM_OPTIONS: "--comment=ours",
    });
    await slurm.occupy("--gres=gpu:1");
    const freeSecond = await slurm.occupy("--gres=gpu:1");
    const run = await submit(
      `node -e '${CALL}'; echo "$OTHER on $CUDA_VISIBLE_DEVICES until $ASSAY_DEADLINE."; ${runner.gate}; ${ANSWER}`,
      manifest,
    );
    await run.waits(/Slurm's queue: it is next/);
    expect(await run.read()).toMatchObject({ status: "queued", usedSec: null });
    const [{ id }] = await jobs();
    const record = await slurm.call("scontrol", "show", "job", id);
    for (const asked of [
      "Partition=main",
      "Account=evals",
      "CPUs/Task=1",
      "Requeue=0",
      "TimeLimit=01:53:00",
      "MinMemoryNode=1.50G",
      "gpu:1",
      "Comment=ours",
    ])
      expect(record).toMatch(new RegExp(asked));
    const { key } = JSON.parse(textOf(ticketOf(runner)));

    const freedAt = Date.now();
    await freeSecond();
    await run.says(/until .*\.\n/);
    expect(await run.log()).toContain(`This attempt is Slurm job ${id} on gpu.`);
    const [, device, deadline] = /on (GPU\S+) until (\S+)\./.exec(await run.log());
    expect(device).toBe(GPUS[1].uuid);
    expect(Date.parse(deadline)).toBeGreaterThan(freedAt + TRACK.time_sec * 1000);

    const processes = readdirSync("/proc").filter((pid) => /^\d+$/.test(pid));
    const inJob = processes.filter((pid) => textOf(`/proc/${pid}/environ`).includes(`SLURM_JOB_ID=${id}\0`));
    const seen = [
      ...[slurm.dir, runner.dir].flatMap(filesUnder).map(textOf),
      ...processes.map((pid) => textOf(`/proc/${pid}/cmdline`)),
      ...inJob.map((pid) => textOf(`/proc/${pid}/environ`)),
      record,
    ].join("\n");
    // The search reaches the stored script, the stored environment and the job's own.
    for (const sign of ["'runner' '--job'", `SLURM_JOB_NAME=assay-`, `SLURM_JOB_ID=${id}\0`])
      expect(seen).toContain(sign);
    const secrets = [MODEL_KEY, VARIABLE, UPSTREAM_KEY, runner.secret.slice(6), key.slice(6)];
    expect(secrets.filter((secret) => seen.includes(secret))).toEqual([]);

    runner.open();
    expect(await run.ended()).toMatchObject({ status: "graded", score: 1 });
    expect(provider.bills).toHaveLength(1);
  });

  test("a cancel reaches a job that waits, and one that runs, which still settles its bill", async () => {
    await bench({ budget_usd: 1 });
    const { upstreams, manifest } = await grantModel();
    const runner = await (await slurmRunner(portal, slurm)).start(upstreams);
    const free = await fill();
    const waiting = await submit(ANSWER);
    await waiting.waits(/Slurm's queue/);
    await waiting.cancel();
    await runner.idle();
    expect(await waiting.read()).toMatchObject({ status: "cancelled" });

    await free();
    // With no heartbeat to learn it by, only Slurm can end this one.
    portal.ctx.policy.leaseSec = 86_400;
    const running = await submit(`node -e '${CALL}'; echo working; ${runner.gate}`, manifest);
    await running.says(/working/);
    await running.cancel();
    await runner.idle();
    expect(await states()).toEqual(["CANCELLED", "CANCELLED"]);
    const { spending } = await running.read();
    expect(spending.costNanoUsd).toBeGreaterThan(0);
    expect(spending.unreportedNanoUsd).toBe(0);
    expect(runner.leftOnNodes()).toEqual([]);
  });

  test("a pre-empted agent is saved and goes on, even if it ends well on SIGTERM, and that is no fault", async () => {
    await bench();
    const runner = await (await slurmRunner(portal, slurm)).start();
    const script = `trap 'exit 0' TERM; echo 0.75 > /app/answer; echo working; sleep 3000 & wait`;
    const run = await submit(script, { resume: "true" });
    await run.says(/working/);
    const free = await fill();
    await run.waits(/Slurm's queue/);
    expect((await run.read()).detail).toMatch(/^Tried again, as its runner was stopped/);
    await free();
    expect(await run.ended()).toMatchObject({
      score: 0.75,
      attempts: [
        { state: "infrastructure", agentEnd: null, detail: expect.stringMatching(/pre-empted/) },
        {},
      ],
    });
    await runner.idle();
    expect(await jobs()).toMatchObject([{ state: "PREEMPTED" }, {}]);
  });

  test("a suspended job is given up, so that the agent's clock does not run through it", async () => {
    await bench();
    const runner = await (await slurmRunner(portal, slurm)).start();
    const run = await submit(`echo working; ${runner.gate}; ${ANSWER}`);
    await run.says(/working/);
    await slurm.call("scontrol", "suspend", (await jobs())[0].id);
    const { attempts } = await run.when(({ attempts }) => attempts[0].endedAt);
    expect(attempts[0]).toMatchObject({
      state: "infrastructure",
      detail: expect.stringMatching(/suspended/),
    });
    await eventually(async () => (await states())[0] === "CANCELLED");
    runner.open();
    expect(await run.ended()).toMatchObject({ status: "graded", score: 1 });
  });

  test.each(["Slurm", "the lease"])(
    "a lost node, first seen by %s: the run goes on elsewhere from its checkpoint",
    async (first) => {
      await bench();
      const runner = await (await slurmRunner(portal, slurm)).start({ ASSAY_CHECKPOINT_SEC: "1" });
      const run = await submit(`echo 0.75 > /app/answer; ${runner.gate}`, { resume: "true" });
      const { seed } = await run.when(({ files }) => files.workspace);
      const [{ node }] = await jobs();
      await slurm.kill(node);
      // What the controller does by itself after SlurmdTimeout.
      const mark = (state) =>
        slurm.call("scontrol", "update", `NodeName=${node}`, `State=${state}`, "Reason=Not responding");
      if (first === "the lease") {
        await mark("DRAIN");
        await run.when(async ({ attempts }) => {
          aheadSec = 9;
          if (!attempts[0].endedAt) await expireLeases(portal.ctx);
          return attempts[0].endedAt;
        });
        await eventually(async () => (await states())[0] !== "RUNNING");
      }
      await mark("DOWN");
      const lost = first === "Slurm" ? /was lost with its node/ : /stopped reporting/;
      expect(await run.ended()).toMatchObject({
        score: 0.75,
        seed,
        attempts: [{ detail: expect.stringMatching(lost) }, {}],
      });
      await runner.idle();
      expect((await jobs()).map((job) => job.node === node)).toEqual([true, false]);
      await mark("RESUME");
    },
  );

  test("jobs go on with no runner and no controller, and a restarted runner adopts them", async () => {
    await bench({ cpus: 2 }, { runs_per_task: 3 });
    const runner = await (await slurmRunner(portal, slurm)).start();
    const { id } = await ok(lab.submit(agentArchive("probe", `${runner.gate}; ${ANSWER}`)));
    const read = () => lab.read(`/submissions/${id}`);
    const count = async (wanted) => (await read()).runs.filter(({ status }) => status === wanted).length;
    await eventually(async () => (await count("running")) === 1 && (await jobs()).length === 3);

    await runner.kill("SIGKILL");
    // As if it had died before it heard sbatch's answers.
    for (const file of filesUnder(runner.shared).filter((name) => name.endsWith("/submitted"))) rmSync(file);
    await slurm.stopController();
    await runner.start();
    await eventually(async () => (await read()).waiting === "Slurm does not answer.");
    expect((await runner.kill("SIGTERM")).status).toBe(0);
    runner.open();
    await eventually(async () => (await count("graded")) === 1);

    await runner.start();
    slurm.start("controller");
    await eventually(async () => (await count("graded")) === 3);
    await runner.idle();
    expect(await jobs()).toHaveLength(3);
    for (const run of (await read()).runs)
      expect((await lab.read(`/runs/${run.id}`)).attempts).toHaveLength(1);
  });

  test("a run waits for a partition that is closed, and that is no fault", async () => {
    await bench();
    await (await slurmRunner(portal, slurm)).start();
    const mark = (state) => slurm.call("scontrol", "update", "PartitionName=main", `State=${state}`);
    await mark("DOWN");
    onTestFinished(() => mark("UP"));
    const run = await submit(ANSWER);
    await run.waits(/its partition is closed/);
    await mark("UP");
    expect(await run.ended()).toMatchObject({ status: "graded", attempts: [{}] });
  });

  test("the doctor passes a runner's settings, names each that is wrong, and submits nothing", async () => {
    const runner = await slurmRunner(portal, slurm);
    expect(await runner.doctor()).toMatchObject({
      status: 0,
      registration: { level: "ok" },
      scheduler: {
        level: "ok",
        message: "Slurm would take this runner's jobs. GPUs: a10g (up to 2 a node).",
      },
    });

    const fails = async (settings, cause) =>
      expect(await runner.doctor(settings)).toMatchObject({
        status: 1,
        scheduler: { level: "problem", message: expect.stringMatching(cause) },
      });
    await fails({ ASSAY_SLURM_GPU_PARTITION: "absent" }, /invalid partition specified: absent.*ASSAY_SLURM_/);
    await fails({ ASSAY_SLURM_OPTIONS: "--no-such-option" }, /refuses this runner's jobs .*--no-such-option/);
    await fails({ ASSAY_JOB_DIR: `${runner.shared}/absent` }, /^ASSAY_JOB_DIR cannot be used/);
    await fails({ ASSAY_SANDBOX_FOLDERS: runner.dir }, /would hold the jobs' keys/);
    await fails({ PATH: "/absent" }, /sbatch is not installed.*Run on a submit host/);
    expect(await slurm.jobs()).toHaveLength(earlier);
    expect(readdirSync(runner.shared)).toEqual([]);

    await slurm.stopController();
    await fails({}, /^Slurm would not take a job just now/);
  });

  test("what can never work says so: a wrong partition, too much memory or time, a node that lacks something", async () => {
    const runner = await slurmRunner(portal, slurm);
    expect(await runner.launch({ ASSAY_SLURM_PARTITION: "absent" }).done).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/invalid partition specified: absent.*ASSAY_SLURM_/),
    });
    await runner.start();
    writeFileSync(runner.prelude, "echo 'module: no such module' >&2; false\n");
    const causes = {
      memory: [{ memory_mb: 64_000 }, /Slurm refuses a job of 1 CPU, 65024 MB .*Memory specification/],
      time: [{ time_sec: 86_400 }, /can never start in main: it needs more time/],
      module: [{}, /job \d+ on \w+ failed\. It said: module: no such module/],
    };
    const tracks = Object.entries(causes).map(([slug, [limits]]) => ({
      ...TRACK,
      ...limits,
      slug,
      name: slug,
    }));
    await bench({}, { tracks });
    const runs = [];
    for (const track of Object.keys(causes)) runs.push(...(await ok(lab.submit(undefined, { track }))).runs);
    for (const [index, [, cause]] of Object.values(causes).entries()) {
      const read = () => lab.read(`/runs/${runs[index].id}`);
      await eventually(async () => isFinal((await read()).status));
      expect(await read()).toMatchObject({ status: "infrastructure", detail: expect.stringMatching(cause) });
    }
    await runner.idle();
  });

  test("a job that runs out of its own time hands the run back, as a fault of ours", async () => {
    await bench();
    const runner = await (await slurmRunner(portal, slurm)).start();
    const free = await fill();
    const run = await submit(`${runner.gate}; ${ANSWER}`);
    await run.waits(/Slurm's queue/);
    // As if pauses had used it up.
    writeFileSync(ticketOf(runner), JSON.stringify({ ...JSON.parse(textOf(ticketOf(runner))), workSec: 1 }));
    await free();
    const { detail } = await run.when(({ attempts }) => attempts[0].endedAt);
    expect(detail).toMatch(/^Tried again after a fault of ours.*ASSAY_JOB_EXTRA_SEC/);
    runner.open();
    expect(await run.ended()).toMatchObject({ status: "graded", score: 1 });
  });
});
