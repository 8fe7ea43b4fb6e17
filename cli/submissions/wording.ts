import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { RUN_STATUSES, type RunStatus } from "@/lib/contracts/status";

export type Run = SubmissionView["runs"][number];

export const formatScore = (score: number | null) => score?.toFixed(3) ?? "-";

export const nameOf = (run: Run) => `${run.task} #${run.number}`;

const describeStatus = (status: RunStatus) => (status === "infrastructure" ? "held" : status);

export const describeOutcome = ({ score, status }: Run) =>
  score === null ? describeStatus(status) : formatScore(score);

/** `2 queued, 1 running, 12 graded` */
export function tally(runs: Run[]): string {
  return RUN_STATUSES.flatMap((status) => {
    const { length } = runs.filter((run) => run.status === status);
    return length > 0 ? [`${length} ${describeStatus(status)}`] : [];
  }).join(", ");
}
