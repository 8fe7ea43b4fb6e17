import { formatBudget, formatUsd } from "@/lib/boards/format";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import { Term } from "../ui/term";

export const UNKNOWN = <span className="font-normal text-muted">unknown</span>;

export const Cost = ({ usd }: { usd: number | null }) => (usd === null ? UNKNOWN : formatUsd(usd));

const LONGEST_HARDWARE = 14;

/** The hardware's name may be too long for a column, so it opens on demand. */
export function ShortBudget({ budget }: Pick<BoardEntry, "budget">) {
  const short = formatBudget({ ...budget, hardware: null });
  if (budget.hardware === null) return short ?? "budget unknown";
  const face = short ?? (budget.hardware.length > LONGEST_HARDWARE ? "hardware only" : budget.hardware);
  return <Term means={`Each run was allowed ${formatBudget(budget)}.`}>{face}</Term>;
}

/** For a row with no runs to count. */
export function describeSourceRuns(runsPerTask: number | null): string {
  const ran =
    runsPerTask === null ? "How many it made is not known" : `They are taken as ${runsPerTask} on each task`;
  return `Its source publishes totals and not its runs. ${ran}.`;
}
