import type { RefusalCode } from "@/lib/contracts/errors";
import { compareOnText, computeBoardText } from "../boards/board-text";
import { detect } from "../detectors/rules/detect";
import { freezeBoard, unpackBoard } from "../snapshots/pack";
import { diffForReading, writePatch } from "../workspaces/line-diff";
import { refusalOf } from "./refusal";

/**
 * The work that is too long for the thread that answers requests. A job is pure, and what it takes and gives is
 * copied between threads: text and bytes copy fast, and many small objects do not.
 */
const JOBS = {
  board: computeBoardText,
  comparison: compareOnText,
  detect,
  diff: diffForReading,
  patch: writePatch,
  snapshot: freezeBoard,
  snapshotBoard: unpackBoard,
};

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;

export interface WorkerJob {
  name: JobName;
  input: unknown;
}

/** An error loses its class between threads, so a refusal travels as a value. */
export type JobOutcome = { output: unknown } | { refusal: { code: RefusalCode; message: string } };

export async function runWorkerJob({ name, input }: WorkerJob): Promise<JobOutcome> {
  try {
    return { output: await (JOBS[name] as (input: unknown) => unknown)(input) };
  } catch (error) {
    const { code, message } = refusalOf(error);
    return { refusal: { code, message } };
  }
}
