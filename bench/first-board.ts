import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { availableParallelism, cpus, tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ScratchTask, taskSlugs } from "@/catalog/starter/harness";
import { createApi } from "@/lib/client/api";
import { hostVariables } from "@/lib/env";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { ownPath } from "@/lib/server/root";
import { printTable } from "./table";

const SLOTS = 2;
const SEEDS = [1, 2, 3];

const secondsSince = (start: number) => (performance.now() - start) / 1000;

/** The baseline: the same agents and graders as plain processes, with no sandbox, portal or signatures. */
async function runBare(): Promise<{ runs: number; seconds: number }> {
  const tasks = await Promise.all((await taskSlugs()).map((slug) => ScratchTask.open(slug)));
  const jobs: (() => Promise<unknown>)[] = [];
  for (const name of await readdir(ownPath("examples", "agents"))) {
    const cwd = ownPath("examples", "agents", name);
    const { command } = readAgentManifest(await readFile(path.join(cwd, "agent.toml"))).manifest;
    for (const task of tasks) {
      for (const seed of SEEDS) {
        jobs.push(async () => {
          const workspace = await task.newWorkspace();
          await task.run(workspace, command!, { cwd, seed });
          return task.grade(workspace);
        });
      }
    }
  }
  const waiting = jobs.values();
  const start = performance.now();
  await Promise.all(
    Array.from({ length: SLOTS }, async () => {
      for (const job of waiting) await job();
    }),
  );
  const seconds = secondsSince(start);
  await Promise.all(tasks.map((task) => task.close()));
  return { runs: jobs.length, seconds };
}

async function runThroughPortal() {
  const dataDir = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
  const env: Record<string, string> = {
    ...hostVariables(),
    PORT: "0",
    ASSAY_DATA_DIR: dataDir,
    ASSAY_RUNNER_SLOTS: `${SLOTS}`,
  };
  const launched = performance.now();
  const server = spawn(process.execPath, [ownPath("bin", "assay.mjs"), "serve"], {
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "exit");
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /running at (\S+)/.exec(line)?.[1];
      if (!url) continue;
      const startUp = secondsSince(launched);
      const ready = performance.now();
      for (; ; await sleep(500)) {
        const { entries } = await createApi({ url })("GET /benchmarks/{slug}/leaderboard", {
          params: { slug: "starter" },
        });
        if (entries.some((entry) => entry.pending)) continue;
        const runs = entries.reduce((sum, entry) => sum + entry.runs, 0);
        return {
          runs,
          startUp,
          seconds: secondsSince(ready),
          sandboxed: entries.every((entry) => entry.sandboxed),
        };
      }
    }
    throw new Error("The server did not start.");
  } finally {
    server.kill();
    await closed;
    await rm(dataDir, { recursive: true, force: true });
  }
}

const bare = await runBare();
const portal = await runThroughPortal();
printTable(
  `The example agents on starter, ${SLOTS} at a time (${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version})`,
  ["How", "Runs", "Seconds", "Ratio"],
  [
    ["As plain processes", `${bare.runs}`, bare.seconds.toFixed(1), "1.00"],
    [
      `Through the portal, ${portal.sandboxed ? "sandboxed" : "unsandboxed"}`,
      `${portal.runs}`,
      portal.seconds.toFixed(1),
      (portal.seconds / bare.seconds).toFixed(2),
    ],
    ["The portal's first start, before that", "", portal.startUp.toFixed(1), ""],
  ],
);
