import { isRefusal, type RefusalCode } from "@/lib/contracts/errors";
import { ScoringError } from "@/lib/scoring";
import { compareOnText, computeBoardText } from "../boards/board-text";
import { detect } from "../detectors/rules/detect";
import { freezeBoard, unpackBoard } from "../snapshots/pack";
import { diffForReading, writePatch } from "../workspaces/line-diff";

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

export interface Job {
  name: JobName;
  input: unknown;
}

/** An error loses its class between threads, so a refusal travels as a value. */
export type JobOutcome = { output: unknown } | { refusal: { code: RefusalCode; message: string } };

export async function runJob({ name, input }: Job): Promise<JobOutcome> {
  try {
    return { output: await (JOBS[name] as (input: unknown) => unknown)(input) };
  } catch (error) {
    if (isRefusal(error)) return { refusal: { code: error.code, message: error.message } };
    if (!(error instanceof ScoringError)) throw error;
    // Any other is a fault in the results or the rules, which no change to the request would mend.
    const asked = error.setting !== null && error.setting !== "floor";
    return { refusal: { code: asked ? "invalid" : "conflict", message: error.message } };
  }
}
