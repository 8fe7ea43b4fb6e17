import type { RunRequest, Timings } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env";
import { stopwatch } from "../clock";
import type { GpuPool } from "../gpus/pool";
import type { PortalLink } from "../portal/client";
import type { Reporter } from "../portal/reporter";
import type { Transfers } from "../portal/transfers";
import type { Sandbox } from "../sandboxes/sandbox";
import type { TaskCache } from "../task-cache";
import type { TrajectoryRecorder } from "../trajectory";
import type { Turns } from "../turns";
import type { AdmissionPolicy } from "./admission";
import type { Findings } from "./findings";
import type { AttemptVerdict } from "./verdict";
import type { Kept } from "./kept";
import type { Logs } from "./logs";
import type { UsageMeter } from "./meter";
import type { GrantedSecrets } from "./secrets";

/** What all of a runner's attempts share. */
export interface Workshop extends PortalLink {
  settings: RunnerSettings;
  sandbox: Sandbox;
  policy: AdmissionPolicy;
  slots: Turns;
  gpus: GpuPool;
  /** Unpacked tasks and prepared agents. */
  tasks: TaskCache;
  /** Tasks' dependencies, which are far larger and slower to make again. */
  installs: TaskCache;
  /** The content hash of the starting files, by the version of each task that has no set-up. */
  starts: Map<string, string>;
  workDir: string;
  /** The first line of each attempt's log. */
  preface?: string;
}

export type Interruption = Exclude<AttemptVerdict, { status: "graded" }>;

/** What one attempt's steps share. */
export interface Performance extends Workshop {
  request: RunRequest;
  /** An empty folder, which does not outlast the runner. */
  dir: string;
  kept: Kept;
  transfers: Transfers;
  reporter: Reporter;
  secrets: GrantedSecrets;
  logs: Logs;
  meter: UsageMeter;
  findings: Findings;
  trajectory: TrajectoryRecorder;
  /** Filled in step by step, so that an attempt which ends early still reports those it took. */
  timings: Timings;
  /** Ends the work. */
  signal: AbortSignal;
  /** Ends the saving of work, which may go on after the work itself has been ended. */
  saving: AbortSignal;
  /** Saves the run, and gives it back to wait for its lab. */
  handBack(reason: string): void;
}

export async function timed<T>(timings: Timings, step: keyof Timings, action: () => Promise<T>): Promise<T> {
  const elapsed = stopwatch();
  try {
    return await action();
  } finally {
    timings[step] = (timings[step] ?? 0) + elapsed();
  }
}

export async function announceStart({ logs, reporter, sandbox }: Performance): Promise<void> {
  await logs.flush();
  if (!reporter.progress.started) await reporter.emit("run.started", { sandbox: sandbox.name });
}
