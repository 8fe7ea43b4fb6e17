import type { ReactNode } from "react";
import { formatRankRange, NONE } from "@/lib/boards/format";
import { Term } from "../ui/term";
import { TERMS } from "./glossary";
import { RunTally } from "./ledger-marks";
import { Cost, describeSourceRuns, ShortBudget } from "./spending";
import type { TableRow } from "./standing";

export function RankAndEntryHeads() {
  return (
    <>
      <th scope="col" className="rank">
        <Term means={TERMS.rank}>
          <span className="block text-center">Rank</span>
          <span className="block font-normal max-wide:hidden">and range</span>
        </Term>
      </th>
      <th scope="col" className="entry">
        Entry
      </th>
    </>
  );
}

export function RankCell({ rank, rankRange, hasResult }: Pick<TableRow, "rank" | "rankRange" | "hasResult">) {
  return (
    <td className="rank">
      <span className={`place ${rank === 1 && hasResult ? "first" : ""}`}>{rank ?? NONE}</span>
      {rankRange && (
        <span className="under">
          <span className="sr-only">range </span>
          {formatRankRange(rankRange)}
        </span>
      )}
    </td>
  );
}

interface SpentProps {
  row: Pick<TableRow, "aggregates" | "runs" | "ledger" | "costUsd" | "budget">;
  /** The number of runs, where they are known. */
  children: ReactNode;
}

export function RunsAndCostCells({ row, children }: SpentProps) {
  return (
    <>
      <td className="figure" data-label="Runs">
        {row.aggregates ? <SourceRuns {...row.aggregates} /> : children}
        {row.ledger && <RunTally runs={row.runs} ledger={row.ledger} />}
      </td>
      <td className="figure" data-label="Cost and budget">
        <Cost usd={row.costUsd} />
        <span className="under">
          <ShortBudget budget={row.budget} />
        </span>
      </td>
    </>
  );
}

function SourceRuns({ runsPerTask }: { runsPerTask: number | null }) {
  return (
    <span className={runsPerTask === null ? "text-muted" : undefined}>
      <Term means={describeSourceRuns(runsPerTask)}>
        {runsPerTask === null ? "unknown" : `${runsPerTask} per task`}
      </Term>
    </span>
  );
}
