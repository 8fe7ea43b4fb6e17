import { fork } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { ownPath } from "@/lib/server/root";

/** Bundles the portal and the runner, which then start in a fraction of the time. The caller removes the folder. */
export async function buildPrograms() {
  const cache = ownPath("node_modules", ".cache", "assay");
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(path.join(cache, "faults-"));
  await build({
    absWorkingDir: ownPath(),
    entryPoints: ["test/faults/programs/portal.ts", "test/faults/programs/runner.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    packages: "external",
    alias: { "@": ownPath() },
    platform: "node",
    format: "esm",
  });
  return outdir;
}

export class Killed extends Error {}

/** A portal or a runner, through all its lives. */
export class Program {
  /** Null while it is down, and for a runner that polls. */
  url = null;
  up = false;
  /** The clock's time at each start. */
  starts = [];
  /** How it ended, each time that nobody had killed it. */
  crashes = [];
  #child = null;
  #exited = Promise.resolve();
  #calls = new Map();
  #ids = 0;

  constructor(name, { script, dataDir, variables }) {
    Object.assign(this, { name, script, dataDir, variables, logFile: `${dataDir}.log` });
  }

  async start(now) {
    await this.#exited;
    const log = openSync(this.logFile, "a");
    const child = fork(this.script, [String(now)], {
      env: { PATH: process.env.PATH, ASSAY_DATA_DIR: this.dataDir, ...this.variables },
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", log, log, "ipc"],
    });
    closeSync(log);
    this.#child = child;
    this.starts.push(now);
    child.on("message", ({ id, value, error }) => {
      this.#calls.get(id)?.[error ? "reject" : "resolve"](error ? new Error(error) : value);
      this.#calls.delete(id);
    });
    this.#exited = once(child, "exit").then(([code, signal]) => {
      if (!child.killed) this.crashes.push(signal ?? `exit code ${code}`);
      this.#down();
    });
    const url = await this.#answerTo("ready");
    if (!child.killed) Object.assign(this, { url, up: true });
  }

  /** Rejects with `Killed` if the process ends first. */
  call(command, ...given) {
    if (!this.up) return Promise.reject(new Killed(`${this.name} is down.`));
    const id = this.#ids++;
    this.#child.send({ id, command, given }, () => {});
    return this.#answerTo(id);
  }

  kill() {
    this.#child?.kill("SIGKILL");
    this.#down();
    return this.#exited;
  }

  #answerTo(id) {
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  #down() {
    this.url = null;
    this.up = false;
    for (const { reject } of this.#calls.values()) reject(new Killed(`${this.name} has ended.`));
    this.#calls.clear();
  }
}
