import type { AgentEnd } from "@/lib/contracts/protocol";
import type { PreparedAgent } from "../agents/prepare";
import { coverGradersFolders } from "../images/left";
import { lendNode } from "../images/node";
import { openProxy } from "../network/proxy";
import { Pauses } from "../sandboxes/pauses";
import { describeEnd, type JobEnd } from "../sandboxes/run-job";
import { AGENT } from "../sandboxes/sandbox";
import { StagedRun } from "../stages";
import type { Bench } from "./bench";
import { Checkpoints } from "./checkpoints";
import { instructionFor } from "./instruction";
import { afterRestoringLinks } from "./links";
import { type Models, openModels } from "./models";
import { isOracle, shownToOracle } from "./oracle";
import { announceStart, type Performance } from "./performance";

export const NO_CHANCE = "Attempts that were lost have used the budget, and saved no checkpoint.";

const REASONS = {
  time: "time-limit",
  memory: "memory-limit",
  disk: "disk-limit",
  budget: "budget-limit",
  processes: "crashed",
} as const;

/** Runs the agent in the kept folders, and reports its end. If it is cut short, what it has done is saved. */
export async function runAgent(
  performance: Performance,
  bench: Bench,
  { agent, resumed, onStart }: { agent: PreparedAgent; resumed: boolean; onStart: () => void },
): Promise<void> {
  const { request, settings, kept, secrets, logs, meter, clock, signal } = performance;
  const { limits } = request;
  const { command, resume } = agent.manifest;
  const pauses = new Pauses();
  const checkpoints = new Checkpoints(performance, bench, pauses);
  const over = new AbortController();
  const end = () => over.abort();
  const chores: Promise<void>[] = [];
  const { system, spec, variables } = bench.task;
  const only = Array.isArray(spec.agentNetwork) ? spec.agentNetwork : undefined;
  const proxy =
    limits.network === "none" || spec.agentNetwork === "none"
      ? null
      : openProxy({
          policy: { network: limits.network, allow: limits.allow, only, blocked: spec.blocked },
          settings,
          note: (line) => logs.note(line, "network"),
        });
  let models: Models | null = null;
  const oracle = isOracle(request, agent.dir);
  const { stages } = spec;
  const staged = stages && new StagedRun(performance, bench, stages, { ...agent, models: () => models });

  async function work(): Promise<JobEnd> {
    signal.throwIfAborted();
    models = await openModels(performance, pauses, over.signal, staged?.untilSec);
    const instruction = await instructionFor(bench, limits);
    // A check's search runs on Node, which a task's image is otherwise lent only with an environment of its own.
    const lent = request.trial && agent.image && !system ? (await lendNode(performance.dir)).mounts : [];
    // A runner may die in the agent's last moment, which leaves it no time but must not leave it no limit.
    const timeSec = Math.max(limits.timeSec - meter.usage.usedSec, 0.001);
    return (staged ?? bench).run({
      source: "agent",
      command: resumed ? afterRestoringLinks(resume ?? command, kept.logs) : command,
      timeSec,
      workspace: kept.workspace,
      cwd: AGENT,
      image: agent.image,
      keepAs: system?.leftAs,
      mounts: [
        { source: agent.dir, target: AGENT, writable: false },
        ...lent,
        ...(await coverGradersFolders(bench)),
      ],
      shown: {
        ASSAY_INSTRUCTION: { source: instruction, target: "/task/instruction.md", writable: false },
        ASSAY_LOGS: { source: kept.logs, target: "/logs/agent", writable: true },
        ...(oracle && shownToOracle(agent.dir)),
      },
      variables: {
        ...(oracle && variables.solution),
        ...proxy?.variables,
        ASSAY_SEED: String(request.seed),
        // The limit counts from when the sandbox is up, so the agent is never stopped before this.
        ASSAY_DEADLINE: new Date(Date.now() + timeSec * 1000).toISOString(),
        ASSAY_BUDGET_USD: String(models?.leftUsd ?? limits.budgetUsd),
        ...(resumed && { ASSAY_RESUMED: "1" }),
      },
      access: {
        doors: [models?.gateway.door, proxy?.door].filter((door) => door !== undefined),
        secrets: { ...secrets.variables, ...models?.gateway.variables },
      },
      hooks: {
        pauses,
        stop: models?.stop,
        onUsage: (read) => meter.follow(read),
        async onStart() {
          await announceStart(performance);
          chores.push(meter.reportEveryPeriod(clock, over.signal), checkpoints.saveWhenDue(over.signal));
          onStart();
        },
      },
    });
  }

  async function shutDoors(): Promise<void> {
    signal.removeEventListener("abort", end);
    end();
    proxy?.close();
    await Promise.all([...chores, models?.gateway.close()]);
  }

  signal.addEventListener("abort", end);
  const ended = await work().catch(async (error: unknown) => {
    await shutDoors();
    if (chores.length > 0) await meter.report();
    if (performance.reporter.progress.started) await checkpoints.saveLast();
    throw error;
  });
  try {
    end();
    if (hadNoChance(performance, models)) throw new Error(NO_CHANCE);
    await reportEnd(performance, ended, models);
  } finally {
    await shutDoors();
  }
}

/** It began from the task's files, and other attempts had left too little for one call. That zero would be ours. */
function hadNoChance({ request }: Performance, models: Models | null): boolean {
  if (!models?.exhausted || request.resume) return false;
  return models.gateway.spentNanoUsd === 0 && models.leftUsd < request.limits.budgetUsd;
}

async function reportEnd(
  { request, kept, logs, meter, timings }: Performance,
  end: JobEnd,
  models: Models | null,
) {
  const { breach, exitCode, durationMs } = end;
  let reason: AgentEnd["reason"] = exitCode === 0 ? "finished" : "crashed";
  if (models?.exhausted) reason = "budget-limit";
  if (breach) reason = REASONS[breach.limit];
  // The job knows only the time that was left to it.
  const timeUp = `was stopped because it reached the time limit of ${request.limits.timeSec} s`;
  if (breach || exitCode !== 0)
    logs.note(
      `The agent ${reason === "time-limit" ? timeUp : describeEnd(end)}. What it left will be graded.`,
    );
  timings.agentMs = durationMs;
  kept.unsaved = true;
  await logs.flush();
  await meter.report({ reason, exitCode, durationMs });
}
