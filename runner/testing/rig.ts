import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chownSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { nodeLibraries } from "../sandboxes/node-libraries";
import { pino } from "pino";
import { expect, vi } from "vitest";
import { runnerSettings } from "@/lib/env";
import { removeTree } from "../files/remove";
import { startRunner } from "../index";
import { agentBundle, taskBundle } from "./bundles";
import { TestPortal } from "./portal";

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

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 15 });

/** The host's processes that have this on their command line. */
export function processesWith(marker) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  });
}

/** A length of sleep that no other process has on its command line. */
export const uniqueSleep = () => `600.${crypto.getRandomValues(new Uint32Array(1))[0]}`;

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

  /** Starts the runner in this process. */
  async start(options = {}) {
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
    for (const [kind, { archive }] of Object.entries(bundles)) {
      this.portal.bundles.set(`${request.attempt}/${kind}`, archive);
    }
    return new Run(this, request);
  }

  async submit(what) {
    const run = await this.prepare(what);
    expect(await run.send()).toBe(202);
    return run;
  }

  async run(what) {
    return (await this.submit(what)).ended();
  }
}

/** Holds an agent until `release` is called on its run. */
export const WAIT = 'echo waiting; until [ -e "$ASSAY_WORKSPACE/go" ]; do sleep 0.05; done';

class Run {
  constructor(rig, request) {
    this.rig = rig;
    this.portal = rig.portal;
    this.request = request;
  }

  send(options) {
    return this.portal.post(this.portal.message("run.requested", this.request, options));
  }

  cancel(options) {
    const { run, attempt, taskVersion } = this.request;
    const data = { run, attempt, taskVersion, reason: "the lab changed its mind" };
    return this.portal.post(this.portal.message("run.cancelled", data, options));
  }

  get events() {
    return this.portal.events.filter(({ data }) => data.attempt === this.request.attempt);
  }

  get calls() {
    const { attempt } = this.request;
    return this.portal.calls.filter(
      (call) => call.path.includes(attempt) || call.event?.data.attempt === attempt,
    );
  }

  /** The types of its events, less logs, heartbeats and the usage that is reported along the way. */
  get steps() {
    return this.events
      .filter(({ type, data }) => type !== "run.usage" || data.agentEnd)
      .map(({ type }) => type.slice(4))
      .filter((type) => !["log", "heartbeat"].includes(type));
  }

  all(type) {
    return this.events.filter((event) => event.type === `run.${type}`).map(({ data }) => data);
  }

  log(source = "agent") {
    return this.all("log")
      .filter((data) => data.source === source)
      .map(({ text }) => text)
      .join("");
  }

  get outcome() {
    const [{ status, detail } = {}] = this.all("finished");
    const score = Object.values(Object.values(this.all("graded")[0]?.results ?? {})[0] ?? {})[0];
    return {
      status,
      detail,
      score,
      reason: this.all("usage").find(({ agentEnd }) => agentEnd)?.agentEnd.reason,
    };
  }

  /** The workspace of its running agent, on the host. */
  get workspace() {
    return path.join(this.rig.dataDir, "runner/attempts", this.request.attempt, "workspace");
  }

  release() {
    writeFileSync(path.join(this.workspace, "go"), "");
  }

  async said(text, source = "agent") {
    await until(() => this.log(source).includes(text) || this.outcome.status);
    expect(this.log(source), this.outcome.detail).toContain(text);
    return this;
  }

  async ended() {
    await until(() => this.outcome.status);
    return this;
  }
}
