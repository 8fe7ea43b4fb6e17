import { randomInt } from "node:crypto";
import type { Limits } from "@/lib/contracts/limits";
import { localSettings } from "@/lib/env/local";
import { readAgent } from "@/lib/formats/agent-manifest";
import { asksForGateway } from "@/lib/formats/grant";
import { freezeAgent } from "./agents";
import { fund, type FundingChoice } from "./funding";
import { Out } from "./out";
import { reportOn } from "./report";
import { type LogChunk, runLocally } from "./run";
import { needsEngine, withLocalRunner } from "./runner";
import { inScratch, type Scratch } from "./scratch";
import { openTask, type TaskSource } from "./source";
import { chooseLimits, type TrackChoice } from "./track";

export interface TaskRun extends TrackChoice, FundingChoice {
  source: TaskSource;
  /** `oracle`, `empty` or a path. */
  agent: string;
  seed?: number;
  out?: string;
  unsandboxed?: boolean;
  /** Ends the run, which then rejects once nothing is left of it. */
  signal?: AbortSignal;
  onNotice?(text: string): void;
  onPlan?(plan: LocalPlan): void;
  onLog?(chunk: LogChunk): void;
}

export interface LocalPlan {
  task: string;
  agent: string;
  track: string;
  seed: number;
  limits: Limits;
}

export type TaskReport = Awaited<ReturnType<typeof runTask>>;

/** Runs one agent on one task, with no portal. */
export const runTask = (run: TaskRun) => inScratch((dir, scratch) => runIn(dir, scratch, run));

async function runIn(dir: string, scratch: Scratch, run: TaskRun) {
  const { signal = new AbortController().signal, seed = randomInt(1, 2 ** 31), unsandboxed = false } = run;
  const settings = localSettings(dir, run.variables);
  const task = await openTask(run.source, scratch);
  const agent = await freezeAgent(run.agent, task.dir, scratch.bundles);
  const { manifest, notices } = await readAgent(agent);
  // With no sandbox there is no proxy, and the host's own network is in reach.
  const own = unsandboxed ? { ...run.limits, network: "none" as const } : run.limits;
  const { track, limits } = chooseLimits(task, { ...run, limits: own }, asksForGateway(manifest));
  const funding = fund({ ...run, manifest, grader: task.spec.grader, limits, settings });
  const out = run.out === undefined ? null : await Out.open(run.out);
  for (const notice of [...task.notices, ...agent.notices, ...notices]) run.onNotice?.(notice);
  const plan: LocalPlan = { task: task.slug, agent: manifest.name, track, seed, limits };
  run.onPlan?.(plan);

  const host = {
    settings,
    hidden: [task.origin],
    needsEngine: needsEngine(task.spec) || Boolean(manifest.image),
    trusted: unsandboxed ? [task.bundle.hash, agent.hash] : undefined,
    withoutSandbox: "Or, if you trust both the task and the agent with all your files, add --unsandboxed.",
  };
  const outcome = await withLocalRunner(host, (runner) =>
    runLocally(runner, {
      ...{ slug: task.slug, task: task.bundle, agent, trial: run.agent === "oracle" },
      ...{ seed, limits, funding, signal },
      onLog(chunk) {
        out?.log(chunk);
        run.onLog?.(chunk);
      },
    }),
  );
  const report = { ...(await reportOn(task, outcome)), ...plan, out: out?.dir ?? null };
  await out?.keep(outcome, report);
  return report;
}
