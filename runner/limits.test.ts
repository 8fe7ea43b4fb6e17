import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cgroupOf, CONTROLLERS } from "./limits/cgroup";
import { COPY_ANSWER } from "./testing/bundles";
import { eachSandbox } from "./testing/each-sandbox";
import { IMAGE } from "./testing/image";
import { processesWith, uniqueSleep } from "./testing/processes";
import { WAIT } from "./testing/run";
import { until, withShortLimit } from "./testing/waiting";

const PARTIAL = "echo 0.4 > /app/answer";
const write = (file, mb) => `head -c ${mb}M /dev/zero > ${file}`;
/** Outlasts the time limit, so that a limit which does not hold shows as the wrong reason. */
const STAY = "sleep 600";
const hold = (mb) =>
  `node -e 'globalThis.kept = Buffer.alloc(${mb} << 20, 1); console.log("held"); setInterval(() => {}, 1e6)'`;

eachSandbox((shared) => {
  const stopped = (agent, limits) =>
    shared.rig.run({ agent: `${PARTIAL}; ${agent}`, limits: { timeSec: 60, ...limits } });
  const gradedAfter = (reason) => ({ status: "graded", detail: null, score: 0.4, reason });

  test("at the time limit the whole tree ends, and the work so far is graded", async () => {
    const marker = uniqueSleep();
    const { run, limitSec } = await withShortLimit(
      (timeSec) => stopped(`trap '' TERM; setsid sleep ${marker} & echo began; ${STAY}`, { timeSec }),
      (run) => run.log() !== "",
    );
    expect(run.outcome).toEqual(gradedAfter("time-limit"));
    expect(run.log()).toBe("began\n");
    expect(run.lastReport.agentEnd).toMatchObject({ exitCode: null });
    expect(run.lastReport.agentEnd.durationMs).toBeGreaterThanOrEqual(limitSec * 1000);
    expect(run.log("runner")).toContain(`time limit of ${limitSec} s`);
    expect(processesWith(marker)).toEqual([]);
  });

  test("the memory limit holds for processes that pass it only together", async () => {
    const run = await stopped(`for n in 1 2 3 4; do ${hold(70)} & done; ${STAY}`, { memoryMb: 200 });
    expect(run.outcome).toEqual(gradedAfter("memory-limit"));
  });

  test.for(["\rRssAnon: 0 kB", ") Z\nState:\tZ ("])("a process named %j hides no memory", async (name) => {
    const script = `
      require("fs").writeFileSync("/proc/self/comm", ${JSON.stringify(name)});
      globalThis.kept = Buffer.alloc(200 << 20, 1);
      setInterval(() => {}, 1e6);`;
    const run = await shared.rig.run({
      agent: `${PARTIAL}; node hide.cjs`,
      agentFiles: { "hide.cjs": script },
      limits: { timeSec: 60, memoryMb: 128 },
    });
    expect(run.outcome).toEqual(gradedAfter("memory-limit"));
  });

  test("an agent within the memory limit is left alone, and its use is reported", async () => {
    const agent = `${hold(70)} > /tmp/out & until [ -s /tmp/out ]; do sleep 0.05; done`;
    const run = await stopped(agent, { memoryMb: 200 });
    expect(run.outcome).toEqual(gradedAfter("finished"));
    expect(run.lastReport.usage.peakMemoryMb).toSatisfy((mb) => mb >= 70 && mb <= 200);
    expect(run.lastReport.usage.cpuSec).toBeGreaterThan(0);
  });

  test("pages that forked processes share are counted once", async () => {
    const agent = `big=$(head -c 20M /dev/zero | tr '\\0' x); for n in 1 2 3 4 5 6 7 8 9 10 11 12; do (sleep 600; :) & done`;
    expect((await stopped(agent, { memoryMb: 160 })).outcome).toEqual(gradedAfter("finished"));
  });

  test("files in /dev/shm count as memory", async () => {
    const run = await stopped(`${write("/dev/shm/x", 120)}; ${STAY}`, { memoryMb: 64, diskMb: 256 });
    expect(run.outcome).toEqual(gradedAfter("memory-limit"));
  });

  const forksAreSampled = shared.sandbox === "podman" && !shared.privileged && cgroupOf("self").version === 1;

  test.runIf(forksAreSampled)("a run far past the process limit is ended", async () => {
    const run = await stopped(`for n in ${"x ".repeat(60)}; do sleep 600 & done; wait`, { processes: 16 });
    expect(run.outcome).toEqual(gradedAfter("crashed"));
    expect(run.log("runner")).toContain("limit of 16 processes");
  });

  test.skipIf(forksAreSampled)("forks fail at the process limit, which other runs do not share", async () => {
    const agent = `(for n in ${"x ".repeat(40)}; do sleep 600 & done) 2>/dev/null; set -- /proc/[0-9]*; echo $#`;
    const [tight, roomy] = await Promise.all([
      stopped(agent, { processes: 16 }),
      stopped(agent, { processes: 64 }),
    ]);
    expect(Number(tight.log())).toSatisfy((count) => count >= 12 && count <= 17);
    expect(Number(roomy.log())).toBeGreaterThan(40);
    expect(tight.outcome).toEqual(gradedAfter("finished"));
  });

  test.runIf(shared.privileged && cgroupOf("self").version === 1)("the CPU limit holds", async () => {
    const run = await stopped("for n in 1 2; do (while :; do :; done) & done; sleep 2", { cpus: 0.1 });
    const { usage, agentEnd } = run.lastReport;
    expect(usage.cpuSec).toBeGreaterThan(0);
    expect(usage.cpuSec).toBeLessThan(0.1 * (agentEnd.durationMs / 1000) + 0.3);
  });

  test.runIf(shared.privileged && cgroupOf("self").version === 1)(
    "its cgroup is a child of the runner's own, and is removed",
    async () => {
      const marker = uniqueSleep();
      const run = await (await shared.rig.submit({ agent: `sleep ${marker} & ${WAIT}` })).said("waiting");
      const { dirs } = cgroupOf(await until(() => processesWith(marker)[0]));
      const own = cgroupOf(shared.rig.child.pid).dirs;
      for (const name of CONTROLLERS) expect(path.dirname(dirs[name])).toBe(path.resolve(own[name]));
      run.release();
      await run.ended();
      expect(Object.values(dirs).filter(existsSync)).toEqual([]);
    },
  );

  test("the disk limit is on the sum of the workspace, the logs and the temporary folders", async () => {
    const fill = ["/app", "/logs/agent", "/tmp", "/var/tmp", "/dev/shm"]
      .map((dir) => write(`${dir}/x`, 3))
      .join("; ");
    const [over, under] = await Promise.all([
      stopped(`${fill}; ${STAY}`, { diskMb: 14 }),
      stopped(fill, { diskMb: 16 }),
    ]);
    expect(over.outcome).toEqual(gradedAfter("disk-limit"));
    expect(under.outcome).toEqual(gradedAfter("finished"));
    expect(under.lastReport.usage.diskMb).toBeCloseTo(15, 0);
  });

  test.concurrent.for([
    ["one large file", write("/app/x", 40)],
    [
      "deleted files that are still open",
      `for n in 3 4 5; do eval "exec $n> /tmp/x"; rm /tmp/x; head -c 4M /dev/zero >&$n; done; ${STAY}`,
    ],
    [
      "a folder that cannot be listed",
      `mkdir -m 300 /app/d; for n in 1 2 3; do ${write("/app/d/$n", 4)}; done; ${STAY}`,
    ],
    ["empty files", `n=0; while [ $n -lt 2500 ]; do : > /tmp/$n; n=$((n + 1)); done; ${STAY}`],
  ])("the disk limit counts %s", async ([, agent]) => {
    expect((await stopped(agent, { diskMb: 8 })).outcome).toEqual(gradedAfter("disk-limit"));
  });

  test("hard links take no more of the disk limit, and saving them stays within twice it", async () => {
    const run = await stopped(`cd /app; ${write("0", 5)}; for n in 1 2 3 4; do ln 0 $n; done`, { diskMb: 8 });
    expect(run.outcome).toEqual(gradedAfter("finished"));
    expect(run.log("runner")).toMatch(/too large to save: "\d" and "\d"\./);
  });

  test("a workspace far past the limit loses its largest files, and the rest is graded", async () => {
    const run = await stopped(`cd /app; truncate -s 8M 1 2 3 4 5 6 7 8 9; ${STAY}`, { diskMb: 8 });
    expect(run.outcome).toEqual(gradedAfter("disk-limit"));
    expect(run.log("runner")).toContain("because it was too large to save");
  });

  test("files with no permissions and names that are not text break neither grading nor clean-up", async () => {
    const run = await shared.rig.run({
      agent: `
        cd /app; mkdir -p a/b /tmp/c/d; echo 0.4 > a/b/answer; touch "$(printf 'caf\\351')"
        chmod 0 a/b/answer a/b a /tmp/c/d /tmp/c /tmp /logs/agent /app`,
      task: { grader: "cat a/b/answer > /logs/verifier/reward.txt; chmod 0 /logs/verifier/* /logs/verifier" },
    });
    expect(run.outcome).toEqual(gradedAfter("finished"));
    await shared.rig.cleared();
  });

  test("folders too deep for a path to name end the run, and break neither grading nor clean-up", async () => {
    const script = `
      const fs = require("fs");
      for (let n = 0, fd = fs.openSync("/app"); n < 800; n++) {
        const next = "/proc/self/fd/" + fd + "/deeper";
        fs.mkdirSync(next);
        fd = fs.openSync(next);
      }`;
    const run = await shared.rig.run({
      agent: `${PARTIAL}; node dig.cjs; ${STAY}`,
      agentFiles: { "dig.cjs": script },
      limits: { timeSec: 60 },
    });
    expect(run.outcome).toEqual(gradedAfter("disk-limit"));
    expect(run.log("runner")).toContain("too deep");
    await shared.rig.cleared();
  });

  test("a grader at its time limit is not graded by the placeholder it wrote", async () => {
    const grader = `${COPY_ANSWER}; echo written; [ ! -e slow ] || ${STAY}`;
    const { run, limitSec } = await withShortLimit(
      (timeout_sec) =>
        shared.rig.run({ agent: "touch /app/slow", task: { grader, toml: { verifier: { timeout_sec } } } }),
      // The second grading, of the starting files, has the same limit.
      (run) => run.log("grader") === "written\nwritten\n" && run.outcome.status !== "infrastructure",
    );
    expect(run.log("grader")).toBe("written\nwritten\n");
    expect(run.outcome).toMatchObject({
      status: "failed",
      detail: expect.stringContaining(`time limit of ${limitSec} s`),
    });
  });

  test("a task's image is used by a container engine, and refused by bubblewrap", async () => {
    const withImage = (image) =>
      shared.rig.run({
        task: {
          toml: { environment: { docker_image: image } },
        },
      });
    const absent = await withImage("localhost/absent:1");
    expect(absent.steps).toEqual(["finished"]);
    expect(absent.outcome.status).toBe("infrastructure");
    expect(absent.outcome.detail).toContain(
      shared.image ? "is not on this host" : "bubblewrap cannot run images",
    );
    const present = await withImage(IMAGE);
    expect(present.outcome.status).toBe(shared.image ? "graded" : "infrastructure");
  });
});
