import { chmodSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { available } from "./testing/available";
import { processesWith, uniqueSleep } from "./testing/processes";
import { Rig } from "./testing/rig";
import { WAIT } from "./testing/run";
import { until, withShortLimit } from "./testing/waiting";

let rig;
afterEach(async () => {
  vi.unstubAllEnvs();
  await rig.close();
});

describe("with no sandbox", () => {
  const ANSWER = 'echo 0.7 > "$ASSAY_WORKSPACE/answer"';

  /** Starts a runner that trusts just this agent and this task. */
  async function trusting(what, start = () => rig.start()) {
    rig = await Rig.create({ ASSAY_SANDBOX: "none" });
    const run = await rig.prepare({ sandboxed: false, ...what });
    rig.variables.ASSAY_RUNNER_TRUSTED = `${run.request.agent},${run.request.taskVersion}`;
    await start();
    return run;
  }

  test("it says why each probe failed and what to install, and refuses to start if it trusts nothing", async () => {
    rig = await Rig.create({ ASSAY_SANDBOX: "auto" });
    const programs = path.join(rig.dir, "bin");
    mkdirSync(programs);
    writeFileSync(path.join(programs, "docker"), "#!/bin/sh\necho 'the engine is not running' >&2; exit 1", {
      mode: 0o755,
    });
    vi.stubEnv("PATH", programs);
    const advice =
      /bubblewrap: .+\npodman: podman is not installed\.\ndocker: the engine is not running\.\nInstall /;
    await expect(rig.start()).rejects.toMatchObject({
      code: "unavailable",
      message: expect.stringMatching(advice),
    });

    rig.variables.ASSAY_RUNNER_TRUSTED = "0".repeat(64);
    expect(await rig.start()).toMatchObject({ sandbox: "none", advice: expect.stringMatching(advice) });
    expect(rig.portal.hellos[0]).toMatchObject({ sandbox: "none", advice: rig.runner.advice });
  });

  test("a trusted agent runs on a trusted task, with real paths and none of the runner's variables", async () => {
    vi.stubEnv("ASSAY_RUNNER_SECRET", "whsec_of-the-runner");
    const run = await trusting({
      agent: `cat "$ASSAY_INSTRUCTION" > /dev/stderr; env; node --version; touch "$ASSAY_LOGS/x" && ${ANSWER}`,
      task: { assay: { isolation: "split", execute: "echo 5 >> marks" } },
    });
    await run.send();
    expect((await run.ended()).outcome).toMatchObject({ status: "graded", score: 0.7 });
    expect(run.all("started")[0].sandbox).toBe("none");
    expect(run.log()).toContain("Write a number");
    expect(run.log()).toContain(`ASSAY_WORKSPACE=${realpathSync(rig.dataDir)}/runner/`);
    expect(run.log()).toContain(process.version);
    expect(run.log()).not.toContain("whsec_");
  });

  test.for([
    ["another agent", { agent: "echo other" }, "agent is not one that it trusts"],
    ["another task", { task: { grader: "true" } }, "task is not one that it trusts"],
    ["a run that needs a sandbox", { sandboxed: true }, "the run needs one"],
  ])("%s is refused before anything is fetched", async ([, change, detail]) => {
    await trusting({ agent: ANSWER });
    const run = await rig.run({ agent: ANSWER, sandboxed: false, ...change });
    expect(run.outcome).toMatchObject({ status: "infrastructure", detail: expect.stringContaining(detail) });
    expect(run.outcome.detail).toContain("Install");
    expect(run.calls.filter(({ event }) => !event)).toEqual([]);
  });

  test("the time limit ends the process group, and the work is graded", async () => {
    const marker = uniqueSleep();
    const agent = `${ANSWER}; sleep ${marker} & echo began; wait`;
    await trusting({ agent });
    const { run } = await withShortLimit(
      (timeSec) => rig.run({ agent, sandboxed: false, limits: { timeSec } }),
      (run) => run.log() !== "",
    );
    expect(run.outcome).toMatchObject({ status: "graded", score: 0.7, reason: "time-limit" });
    expect(processesWith(marker)).toEqual([]);
  });

  test.runIf(process.platform === "linux")("killing the runner ends the process group", async () => {
    const marker = uniqueSleep();
    const run = await trusting({ agent: `sleep ${marker} & ${WAIT}` }, () => rig.spawn());
    await run.send();
    await until(() => processesWith(marker).length === 1);
    await rig.stop("SIGKILL");
    await expect.poll(() => processesWith(marker), { timeout: 60_000 }).toEqual([]);
  });
});

describe("addresses", () => {
  test.for([
    [{ ASSAY_URL: "http://portal.invalid" }, "ASSAY_URL is plain HTTP"],
    [{ ASSAY_RUNNER_URL: "http://runner.invalid" }, "would call this runner over plain HTTP"],
  ])("plain HTTP beyond loopback is refused: %o", async ([variables, message]) => {
    rig = await Rig.create(variables);
    await expect(rig.start()).rejects.toThrow(message);
  });

  test("a port in use is refused by name, and the folder is free afterwards", async () => {
    rig = await Rig.create({ ASSAY_SANDBOX: "none", ASSAY_RUNNER_TRUSTED: "0".repeat(64) });
    rig.variables.ASSAY_RUNNER_PORT = new URL(rig.portal.url).port;
    await expect(rig.start()).rejects.toThrow(/EADDRINUSE.*ASSAY_RUNNER_PORT/);
    rig.variables.ASSAY_RUNNER_PORT = "0";
    expect((await rig.start()).url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  });
});

describe.runIf(available("bubblewrap"))("host folders under bubblewrap", () => {
  async function showing() {
    rig = await Rig.create();
    const shown = path.join(rig.dir, "shown");
    for (const name of ["tools", "data", "home"]) {
      mkdirSync(path.join(shown, name), { recursive: true });
      writeFileSync(path.join(shown, name, "file"), `in ${name}\n`);
      for (const made of [shown, `${shown}/${name}`, `${shown}/${name}/file`]) chmodSync(made, 0o755);
    }
    Object.assign(rig.variables, { ASSAY_SANDBOX_FOLDERS: shown, ASSAY_DATA_DIR: `${shown}/data` });
    vi.stubEnv("HOME", `${shown}/home`);
    await rig.start();
    return shown;
  }

  test("the data folder and the home folder are masked inside a folder that is shown", async () => {
    const shown = await showing();
    const run = await rig.run({
      agent: `cd ${shown}; touch data/x tools/x 2>/dev/null; cat */file; find . -type f`,
    });
    expect(run.log()).toBe("in tools\n./tools/file\n");
  });

  test("a sandbox that no longer starts is our fault, and the run never began", async () => {
    rig = await Rig.create();
    const shown = path.join(rig.dir, "shown");
    mkdirSync(shown);
    rig.variables.ASSAY_SANDBOX_FOLDERS = shown;
    await rig.start();
    rmSync(shown, { recursive: true });
    const run = await rig.run();
    expect(run.outcome.status).toBe("infrastructure");
    expect(run.steps).toEqual(["finished"]);

    await rig.stop();
    await expect(rig.start()).rejects.toThrow(`ASSAY_SANDBOX_FOLDERS names ${shown}`);
  });
});

test.runIf(available("bubblewrap"))(
  "on a track with a network, only the agent gets the proxy, which has a log of its own",
  async () => {
    const index = await listenOnLoopback((_request, response) => response.end("a package"));
    onTestFinished(index.close);
    const { host } = new URL(index.url);
    rig = await Rig.create({ ASSAY_PRIVATE_HOSTS: host });
    await rig.start();

    const get = `http.get({ port: 7072, host: "127.0.0.1", path: "http://${host}/pkg" }, (reply) => reply.pipe(process.stdout)).on("error", ({ code }) => console.log(code))`;
    const ask = `node -e '${get}'`;
    const run = await rig.run({
      agent: `echo $HTTPS_PROXY; ${ask}`,
      task: { grader: `${ask}; cp answer /logs/verifier/reward.txt` },
      limits: { network: "allow-list", allow: [host] },
    });
    expect(run.log()).toBe("http://127.0.0.1:7072\na package");
    expect(run.log("network")).toContain(`GET http://${host}/pkg\n`);
    expect(run.log("grader")).toBe("ECONNREFUSED\n");
  },
);
