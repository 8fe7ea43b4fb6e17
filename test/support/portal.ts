import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { seedDataFolder } from "./seed";
import { skipping } from "../../runner/testing/available";

export const ROOT = path.join(import.meta.dirname, "..", "..");

/** The developer's own Assay settings must not reach a test; their choice of sandbox may. */
const inherited = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(ASSAY_(?!SANDBOX)|(DATABASE_URL|PORT|HOST|NODE_ENV)$)/.test(name),
    ),
  );

export const scratchFolder = () => mkdtempSync(path.join(tmpdir(), "assay-test-"));

/** Starts the built `assay` command and keeps what it prints. */
export const spawnAssay = (args, options = {}) =>
  spawnProgram(process.execPath, [path.join(ROOT, "bin", "assay.mjs"), ...args], options);

export function spawnProgram(program, args, { env = {}, input = "", cwd = ROOT } = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { ...inherited(), XDG_CONFIG_HOME: path.join(tmpdir(), "assay-test-no-login"), ...env },
  });
  const printed = { stdout: "", stderr: "" };
  let both = "";
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
      both += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);

  let ended = false;
  const done = new Promise((resolve) =>
    child.on("close", (status) => {
      ended = true;
      resolve({ status, ...printed });
    }),
  );

  return {
    pid: child.pid,
    done,
    output: () => both,
    async waitForOutput(pattern) {
      for (;;) {
        const match = pattern.exec(both);
        if (match) return match;
        if (ended) throw new Error(`${args.join(" ")} ended without printing ${pattern}:\n${both}`);
        await new Promise((resolve) => setTimeout(resolve, 25));
      }
    },
    kill(signal = "SIGTERM") {
      child.kill(signal);
      return done;
    },
  };
}

export const assay = (args, options = {}) => spawnAssay(args, options).done;

/** The production server with its local runner, on a free port. A data folder made here is removed by `stop`. */
export async function startPortal({ env = {}, dataDir = undefined } = {}) {
  const dir = dataDir ?? scratchFolder();
  if (!dataDir) await seedDataFolder(dir);
  const settings = {
    PORT: "0",
    ASSAY_DATA_DIR: dir,
    ASSAY_ADMIN_TOKEN: randomBytes(24).toString("hex"),
    ...env,
  };
  const server = spawnAssay(["serve"], { env: settings });
  const [, url] = await server.waitForOutput(/Assay is running at (\S+)\n[^]*\n\n/);
  return {
    ...server,
    url,
    dataDir: dir,
    adminToken: settings.ASSAY_ADMIN_TOKEN,
    signInLink: /http\S+\/api\/auth\/callback\/email\S+/.exec(server.output())?.[0] ?? null,
    async stop() {
      const result = await server.kill();
      if (!dataDir) rmSync(dir, { recursive: true, force: true });
      return result;
    },
  };
}

export const lacksSandbox = (portal) => portal.output().includes("NO SANDBOX") && skipping("a sandbox");
