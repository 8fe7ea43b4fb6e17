import { randomInt } from "node:crypto";
import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Limits } from "@/lib/contracts/limits";
import { localSettings } from "@/lib/env/local";
import { readAgent } from "@/lib/formats/agent-manifest";
import { asksForGateway } from "@/lib/formats/grant";
import { removeTree } from "../files/remove";
import { freezeAgent } from "./agents";
import { fund, type FundingChoice } from "./funding";
import { Out } from "./out";
import { reportOn } from "./report";
import { type LogChunk, runLocally } from "./run";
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
  onPlan?(plan: Plan): void;
  onLog?(chunk: LogChunk): void;
}

export interface Plan {
  task: string;
  agent: string;
  track: string;
  seed: number;
  limits: Limits;
}

export type TaskReport = Awaited<ReturnType<typeof runTask>>;

/** Runs one agent on one task, with no portal. */
export async function runTask(run: TaskRun) {
  const dir = await realpath(await mkdtemp(path.join(tmpdir(), "assay-task-")));
  try {
    return await runIn(dir, run);
  } finally {
    await removeTree(dir);
  }
}

async function runIn(dir: string, run: TaskRun) {
  const { signal = new AbortController().signal, seed = randomInt(1, 2 ** 31), unsandboxed = false } = run;
  const settings = localSettings(dir, run.variables);
  const scratch = { tasks: path.join(dir, "tasks"), bundles: path.join(dir, "bundles") };
  for (const folder of Object.values(scratch)) await mkdir(folder);

  const task = await openTask(run.source, scratch);
  const agent = await freezeAgent(run.agent, task.dir, scratch.bundles);
  const { manifest, notices } = await readAgent(agent);
  // With no sandbox there is no proxy, and the host's own network is in reach.
  const own = unsandboxed ? { ...run.limits, network: "none" as const } : run.limits;
  const { track, limits } = chooseLimits(task, { ...run, limits: own }, asksForGateway(manifest));
  const funding = fund({ ...run, manifest, grader: task.spec.grader, limits, settings });
  const out = run.out === undefined ? null : await Out.open(run.out);
  for (const notice of [...task.notices, ...agent.notices, ...notices]) run.onNotice?.(notice);
  const plan: Plan = { task: task.slug, agent: manifest.name, track, seed, limits };
  run.onPlan?.(plan);

  const outcome = await runLocally({
    ...{ slug: task.slug, task: task.bundle, agent, oracle: run.agent === "oracle", seed, limits },
    ...{ funding, unsandboxed, settings, signal, hidden: [task.origin] },
    needsEngine:
      task.spec.dockerfile === "builds" ||
      task.spec.inspects === "container" ||
      Boolean(task.spec.image ?? manifest.image),
    onLog(chunk) {
      out?.log(chunk);
      run.onLog?.(chunk);
    },
  });
  const report = { ...(await reportOn(task, outcome)), ...plan, out: out?.dir ?? null };
  await out?.keep(outcome, report);
  return report;
}
