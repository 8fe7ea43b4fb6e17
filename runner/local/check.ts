import path from "node:path";
import { CHECK_SEED, judge } from "@/lib/checks/judge";
import { type Observation, type Observations, OUTPUT_CHARS } from "@/lib/checks/outcome";
import { freezeProbes, type Probe } from "@/lib/checks/probes";
import { dueRepeat, repeatsAgent } from "@/lib/checks/repeat";
import type { ProbeName } from "@/lib/contracts/api/checks";
import { Refusal } from "@/lib/contracts/errors";
import type { TaskSpec } from "@/lib/contracts/task";
import { localSettings } from "@/lib/env/local";
import { problemsOfTask } from "@/lib/scoring";
import { fund, type FundingChoice } from "./funding";
import { Out } from "./out";
import type { ServedBundle } from "./portal";
import { type LogChunk, runLocally } from "./run";
import { type LocalRunner, needsEngine, withLocalRunner } from "./runner";
import { inScratch, type Scratch } from "./scratch";
import { openTask, type TaskSource } from "./source";
import { chooseLimits, type TrackChoice } from "./track";

export interface TaskChecking extends TrackChoice, Omit<FundingChoice, "secrets"> {
  source: TaskSource;
  /** The package's `agents/`. */
  agentsDir: string;
  /** In place of the task's baseline.command. */
  baseline?: string;
  out?: string;
  signal?: AbortSignal;
  onNotice?(text: string): void;
  onProbe?(probe: ProbeName): void;
  onLog?(probe: ProbeName, chunk: LogChunk): void;
}

export type LocalCheck = Awaited<ReturnType<typeof checkTask>>;

/** Checks a task as a portal would before publishing it, on a runner in this process. */
export const checkTask = (checking: TaskChecking) =>
  inScratch((dir, scratch) => checkIn(dir, scratch, checking));

const withBaseline = (spec: TaskSpec, command: string | undefined): TaskSpec =>
  command === undefined ? spec : { ...spec, baseline: { label: "", source: null, url: null, command } };

async function checkIn(dir: string, scratch: Scratch, checking: TaskChecking) {
  const { agentsDir, signal = new AbortController().signal } = checking;
  const settings = localSettings(dir, checking.variables);
  const task = await openTask(checking.source, scratch);
  const spec = withBaseline(task.spec, checking.baseline);
  const problems = problemsOfTask({ slug: task.slug, subtasks: spec.subtasks }, task.rules);
  if (problems.length > 0) throw new Refusal("invalid", `The task cannot be scored. ${problems.join(" ")}`);

  const { track, limits } = chooseLimits(task, checking, false);
  const probes = await freezeProbes(spec, { taskDir: task.dir, agentsDir, scratchDir: scratch.bundles });
  const funding = fund({ ...checking, manifest: probes[0]!.manifest, grader: spec.grader, limits, settings });
  const out = checking.out === undefined ? null : await Out.open(checking.out);
  for (const notice of task.notices) checking.onNotice?.(notice);

  const observed: Partial<Observations> = {};
  async function run(
    runner: LocalRunner,
    name: ProbeName,
    { bundle: agent }: Probe,
    workspace?: ServedBundle,
  ) {
    checking.onProbe?.(name);
    const kept = out && (await Out.open(path.join(out.dir, name)));
    let output = "";
    const outcome = await runLocally(runner, {
      ...{ slug: task.slug, task: task.bundle, agent, workspace, trial: true },
      ...{ seed: CHECK_SEED, limits, funding, signal },
      onLog(chunk) {
        if (chunk.source === "agent") output = (output + chunk.text).slice(-OUTPUT_CHARS);
        kept?.log(chunk);
        checking.onLog?.(name, chunk);
      },
    });
    const { status, detail, results, agentEnd } = outcome.tally;
    const run = { status, detail, results: status === "graded" ? results : null, agentEnd };
    observed[name] = { ...run, output } satisfies Observation;
    await kept?.keep(outcome, run);
    return outcome.archives.get("workspace");
  }

  const host = {
    ...{ settings, hidden: [task.origin], needsEngine: needsEngine(spec) },
    withoutSandbox: "A check needs one: with none, every file of the task is in the agent's view.",
  };
  const seen = observed as Observations;
  const sandbox = await withLocalRunner(host, async (runner) => {
    const saved = new Map<ProbeName, ServedBundle | undefined>();
    for (const probe of probes) saved.set(probe.name, await run(runner, probe.name, probe));
    const again = probes.find(({ name }) => name === dueRepeat(seen));
    if (again) await run(runner, "repeat", again, repeatsAgent(spec) ? undefined : saved.get(again.name));
    return runner.runner.sandbox;
  });

  const { state, items } = judge(spec, seen);
  return {
    ...{ state, task: task.slug, version: task.bundle.hash, track, sandbox },
    items: items.map(({ probes, ...item }) => ({
      ...item,
      runs: probes.map((probe) => ({ probe, status: seen[probe]!.status })),
    })),
    out: out?.dir ?? null,
  };
}
