import { formatScore } from "@/lib/boards/format";
import type { NoAnswer } from "@/lib/contracts/graders/judges";
import type { Unit } from "@/lib/contracts/published";

export const formatRange = ({ low, high }: { low: number; high: number }, unit: Unit) =>
  low === high ? formatScore(low, unit) : `${formatScore(low, unit)} to ${formatScore(high, unit)}`;

const PERCENT = new Intl.NumberFormat("en-US", { style: "percent", maximumSignificantDigits: 3 });

/** One leaf among thousands has a share that whole percents would show as none. */
export const formatPart = (share: number) => (share > 0 && share < 1e-4 ? "<0.01%" : PERCENT.format(share));

export const gradeName = (grade: 0 | 1 | null) => (grade === null ? "No grade" : grade ? "Met" : "Not met");

export const PROBLEMS: Record<NoAnswer, string> = {
  malformed: "The judge’s replies could not be read.",
  refused: "The judge refused to answer.",
  "timed-out": "The judge did not answer in time.",
  unavailable: "The judge could not be asked.",
  budget: "The budget for judging ran out.",
};
