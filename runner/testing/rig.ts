import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import { expect } from "vitest";
import { runnerSettings } from "@/lib/env";
import { removeTree } from "../files/remove";
import { startRunner } from "../index";
import { nodeLibraries } from "../sandboxes/node-libraries";
import { agentBundle, taskBundle } from "./bundles";
import { TestPortal } from "./portal";
import { Run } from "./run";
import { until } from "./waiting";

const LIMITS = {
  timeSec: 120,
  budgetUsd: 2.5,
  cpus: 2,
  memoryMb: 512,
  diskMb: 64,
  processes: 64,
  gpus: 0,
  network: "none",
};

/** A portal, a private folder and a runner that can be stopped and started again. */
export class Rig {
  dir = realpathSync(mkdtempSync(path.join(tmpdir(), "assay-runner-")));
  dataDir = path.join(this.dir, "data");
  runner = null;
  child = null;

  /** With `uid`, a spawned runner is that user's. */
  static async create(variables = {}, { uid } = {}) {
    const rig = new Rig();
    rig.portal = await TestPortal.start();
    rig.uid = uid;
    if (uid) chownSync(rig.dir, uid, uid);
    rig.variables = {
      ASSAY_URL: rig.portal.url,
      ASSAY_RUNNER_ID: rig.portal.id,
      ASSAY_RUNNER_SECRET: rig.portal.secret,
      ASSAY_DATA_DIR: rig.dataDir,
      ASSAY_RUNNER_SLOTS: "3",
      ASSAY_SANDBOX: "bubblewrap",
      ASSAY_LOG_LEVEL: "error",
      ...variables,
    };
    return rig;
  }

  /** Starts the runner in this process, and waits until the portal knows where to send it work. */
  async start(options = {}) {
    const before = this.portal.hellos.length;
    const runner = await this.startUnheard(options);
    await until(() => this.portal.hellos.slice(before).some(({ url }) => url === runner.url));
    return runner;
  }

  /** For a portal that is down. */
  async startUnheard(options = {}) {
    const log = pino({ level: "silent" });
    this.runner = await startRunner(runnerSettings(this.variables), { log, ...options });
    return this.runner;
  }

  /** Starts it as a process of its own, on a Node that lies in a private folder, as nvm's does. */
  async spawn() {
    const node = path.join(this.dir, "nvm", "bin", "node");
    if (mkdirSync(path.dirname(node), { recursive: true })) {
      copyFileSync(process.execPath, node);
      mkdirSync(path.join(node, "../../lib"));
      for (const { name, source } of nodeLibraries())
        copyFileSync(source, path.join(node, "../../lib", name));
    }
    const before = this.portal.hellos.length;
    this.child = spawn(node, ["--import", "tsx", path.join(import.meta.dirname, "main.ts"), `${this.uid}`], {
      cwd: path.join(import.meta.dirname, "../.."),
      env: { PATH: process.env.PATH, HOME: this.dir, ...this.variables },
      stdio: ["ignore", "inherit", "inherit"],
    });
    await until(() => this.portal.hellos.length > before || this.child.exitCode !== null);
    expect(this.child.exitCode).toBeNull();
  }

  async stop(signal = "SIGTERM") {
    await this.runner?.close();
    if (this.child?.kill(signal)) await once(this.child, "exit");
    this.runner = this.child = null;
  }

  async close() {
    await this.stop();
    await this.portal.close();
    await removeTree(this.dir);
    expect(this.portal.faults).toEqual([]);
  }

  /** What is left on disk of attempts. */
  leftovers() {
    return ["attempts", "scratch/attempts"].flatMap((name) => {
      try {
        return readdirSync(path.join(this.dataDir, "runner", name));
      } catch {
        return [];
      }
    });
  }

  /** Waits until every attempt has been delivered and cleared away. */
  cleared() {
    return until(() => this.leftovers().length === 0);
  }

  /** Puts the bundles on the portal, and sends nothing. */
  async prepare({ agent = "true", agentFiles, manifest, task, limits, ...rest } = {}) {
    const bundles = { agent: await agentBundle(agent, agentFiles, manifest), task: await taskBundle(task) };
    const request = {
      run: crypto.randomUUID(),
      attempt: crypto.randomUUID(),
      taskVersion: bundles.task.hash,
      task: "sample",
      agent: bundles.agent.hash,
      seed: 42,
      limits: { ...LIMITS, ...limits },
      leaseSec: 60,
      sandboxed: true,
      workspace: null,
      ...rest,
    };
    const run = new Run(this, request);
    for (const [kind, { archive }] of Object.entries(bundles)) run.serve(kind, archive);
    return run;
  }

  async submit(what) {
    const run = await this.prepare(what);
    expect(await run.send()).toBe(202);
    return run;
  }

  /** Submits an attempt that goes on from the `checkpoint` or the `workspace` that an earlier one saved. */
  async resume(earlier, what, { from = "checkpoint", ...change }) {
    const { hash, logs, usedSec } = earlier.label(from);
    const run = await this.prepare({
      ...what,
      resume: { checkpoint: hash, logs, usedSec: Number(usedSec), ...change },
    });
    run.serve("checkpoint", earlier.archive(from));
    run.serve("logs", earlier.archive("logs"));
    expect(await run.send()).toBe(202);
    return run;
  }

  async run(what) {
    return (await this.submit(what)).ended();
  }
}
