import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { RUN_STATUSES, type RunStatus } from "@/lib/contracts/status";

export type SubmissionRun = SubmissionView["runs"][number];

export const plainScore = (score: number | null) => score?.toFixed(3) ?? "-";

export const runLabel = (run: Pick<SubmissionRun, "task" | "number">) => `${run.task} #${run.number}`;

const describeStatus = (status: RunStatus) => (status === "infrastructure" ? "held" : status);

export const describeOutcome = ({ score, status }: SubmissionRun) =>
  score === null ? describeStatus(status) : plainScore(score);

/** `2 queued, 1 running, 12 graded` */
export function tally(runs: SubmissionRun[]): string {
  return RUN_STATUSES.flatMap((status) => {
    const { length } = runs.filter((run) => run.status === status);
    return length > 0 ? [`${length} ${describeStatus(status)}`] : [];
  }).join(", ");
}

/** What keeps its runs from starting, as lines. */
export function describeWait({ waiting, queuePosition, runs }: SubmissionView): string[] {
  const paused = runs.some(({ status }) => status === "paused");
  return [
    ...(queuePosition === null ? [] : [`Its next run is number ${queuePosition} in the queue.`]),
    ...(waiting === null ? [] : [waiting]),
    ...(paused ? ["A run is paused, as its model provider refuses calls. Its page says what to do."] : []),
  ];
}
