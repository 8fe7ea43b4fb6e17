import { randomUUID } from "node:crypto";
import { Refusal } from "@/lib/contracts/errors";
import type { Finding } from "@/lib/contracts/findings";
import { chooseGpus, describeGpuNeed } from "@/lib/contracts/gpus";
import {
  type Limits,
  type LogSource,
  MAX_ATTEMPTS,
  type PortalMessage,
  type RunnerEvent,
  type RunRequest,
  type SandboxName,
} from "@/lib/contracts/protocol";
import { newMessageId } from "@/lib/formats/signature";
import type { Funding } from "./funding";
import type { ServedBundle } from "./portal";
import type { LocalRunner } from "./runner";
import { EventTally } from "./tally";

const LEASE_SEC = 60;
const MAX_REASON_CHARS = 500;

export interface LogChunk {
  attempt: number;
  source: LogSource;
  text: string;
}

export interface LocalJob {
  slug: string;
  task: ServedBundle;
  agent: ServedBundle;
  /** The agent is one of Assay's own, such as the oracle. */
  trial: boolean;
  /** What an earlier run saved. Then only that is graded. */
  workspace?: ServedBundle;
  seed: number;
  limits: Limits;
  funding: Funding;
  signal: AbortSignal;
  onLog(chunk: LogChunk): void;
}

export interface LocalOutcome {
  tally: EventTally;
  sandbox: SandboxName;
  findings: Finding[];
  /** By kind. They last as long as the data folder. */
  archives: ReadonlyMap<string, ServedBundle>;
}

/** One run. As on a portal, a grading that is left incomplete is tried again. */
export async function runLocally(
  { runner, portal, sandboxed }: LocalRunner,
  job: LocalJob,
): Promise<LocalOutcome> {
  const { task, agent, workspace, funding, signal } = job;
  const tally = new EventTally();
  let subject = { run: randomUUID(), attempt: randomUUID(), taskVersion: task.hash };

  portal.begin({ task, agent, ...(workspace && { workspace }) }, (event: RunnerEvent) => {
    tally.note(event);
    if (event.type === "run.log") job.onLog({ ...event.data, attempt: tally.attempts });
    // No one can replace a key, or add credit to it, in this process's environment.
    if (event.type === "run.paused" && event.data.needsLab) cancel(event.data.reason);
  });

  const send = (message: PortalMessage) => runner.receive(newMessageId(), message);
  const timestamp = () => new Date().toISOString();
  let cancelled = false;
  function cancel(why: string): void {
    cancelled = true;
    const data = { ...subject, reason: why.slice(0, MAX_REASON_CHARS) };
    // It is refused only by a runner that is stopping anyway.
    send({ type: "run.cancelled", timestamp: timestamp(), data }).catch(() => undefined);
  }
  const interrupt = () => cancel("it was interrupted.");

  async function attempt(workspace: string | null): Promise<void> {
    signal.throwIfAborted();
    subject = { ...subject, attempt: randomUUID() };
    tally.attempts++;
    portal.answers = funding.answers(tally.spentNanoUsd);
    const data: RunRequest = {
      ...subject,
      ...{ task: job.slug, agent: agent.hash, seed: job.seed, limits: job.limits },
      ...{ leaseSec: LEASE_SEC, sandboxed, workspace, grant: funding.grant },
      trial: job.trial,
    };
    await send({ type: "run.requested", timestamp: timestamp(), data });
    await runner.drain();
  }

  signal.addEventListener("abort", interrupt);
  try {
    if (!chooseGpus(runner.gpus, job.limits)) {
      const lack = `The run needs ${describeGpuNeed(job.limits)}, and this machine has ${runner.gpus.length > 0 ? "too few such" : "none that its sandbox can use"}.`;
      throw new Refusal("unavailable", `${lack} To try the task anyway, add --gpus 0.`);
    }
    await attempt(workspace?.hash ?? null);
    const saved = portal.archives.get("workspace");
    while (saved && !cancelled && tally.gradingIsIncomplete && tally.attempts < MAX_ATTEMPTS) {
      const text = `${tally.detail} What is missing is tried again.\n`;
      job.onLog({ attempt: tally.attempts, source: "runner", text });
      await attempt(saved.hash);
    }
    signal.throwIfAborted();
    // To a portal a cancel is the lab's doing. Here it means that a provider would take no calls.
    if (cancelled && tally.status === "failed") tally.status = "infrastructure";
    return { tally, sandbox: runner.sandbox, findings: portal.findings, archives: portal.archives };
  } finally {
    signal.removeEventListener("abort", interrupt);
  }
}
