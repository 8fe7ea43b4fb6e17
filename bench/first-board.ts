import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ScratchTask, taskSlugs } from "@/catalog/starter/harness";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { ownPath } from "@/lib/server/root";
import { withPortal } from "./portal";
import { MACHINE, printTable } from "./table";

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

function runThroughPortal() {
  const launched = performance.now();
  return withPortal({ ASSAY_EXAMPLES: "true", ASSAY_RUNNER_SLOTS: `${SLOTS}` }, async (_url, api) => {
    const startUp = secondsSince(launched);
    const ready = performance.now();
    for (; ; await sleep(500)) {
      const { entries } = await api("GET /benchmarks/{slug}/leaderboard", { params: { slug: "starter" } });
      if (entries.some((entry) => entry.pending)) continue;
      const runs = entries.reduce((sum, entry) => sum + entry.runs, 0);
      const sandboxed = entries.every((entry) => entry.sandboxed);
      return { runs, startUp, seconds: secondsSince(ready), sandboxed };
    }
  });
}

const bare = await runBare();
const portal = await runThroughPortal();
printTable(
  `The example agents on starter, ${SLOTS} at a time (${MACHINE})`,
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
