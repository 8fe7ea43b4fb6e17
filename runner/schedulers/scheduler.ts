import type { GpuNeed } from "@/lib/contracts/gpus";
import type { GpuKind } from "@/lib/contracts/scheduler";

/** A job has this long after `workSec` to save its work, before the scheduler may end it. */
export const SAVING_SEC = 180;

/** What an attempt needs of one node. */
export interface Resources {
  cpus: number;
  memoryMb: number;
  workSec: number;
  gpu: GpuNeed;
}

export interface JobOrder extends Resources {
  attempt: string;
  /** Where the job starts, and where it leaves its output, as `outputOf` names it. */
  dir: string;
  /** A script's path. The scheduler keeps a copy, so it holds no secret. */
  script: string;
}

export const outputOf = (job: string) => `job-${job}.log`;

/** `why` is a sentence for the run's page. */
export interface SeenJob {
  id: string;
  attempt: string;
  why: string;
  /**
   * `unfit` would wait for ever, and `suspended` has been frozen to make room. `evicted` was ended by the cluster's
   * choice, and `ended` in any other way.
   */
  state: "waiting" | "unfit" | "running" | "suspended" | "evicted" | "ended";
}

export const isOver = ({ state }: SeenJob) => state === "evicted" || state === "ended";

/**
 * A cluster's scheduler, as one runner sees it. A `Refusal` says that asking again is of no use. Any other error says
 * nothing of what has happened, so a job whose submission failed may exist.
 */
export interface Scheduler {
  /** For people. */
  readonly name: string;
  /** Tries the settings, and submits nothing. */
  check(): Promise<void>;
  /** The GPUs that jobs can ask for. */
  survey(signal: AbortSignal): Promise<GpuKind[]>;
  /** Gives the job's id. The scheduler must never start it a second time. */
  submit(order: JobOrder, signal: AbortSignal): Promise<string>;
  /** All this runner's jobs, from any of its lives, with those that ended lately. */
  look(signal: AbortSignal): Promise<SeenJob[]>;
  /** A job that is running gets SIGTERM. */
  cancel(ids: string[], signal: AbortSignal): Promise<void>;
}

/** What a job learns of itself. */
export interface Placement {
  /** Such as "Slurm job 12 on node3". */
  where: string;
  /** The devices that it was given, as ASSAY_GPUS would name them there. */
  gpus: string[];
}
