import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { MAX_COMPARED } from "@/lib/contracts/api/comparisons";
import { scaleFor } from "../charts/scale";
import { IntervalLegend } from "./interval-legend";
import { standingsOf } from "./standing";
import { StandingsTable } from "./standings-table";

export function Standings({ benchmark, board }: { benchmark: BenchmarkView; board: Board }) {
  const { entries, baselines, stat, interval, unit } = board;
  return (
    <StandingsTable
      {...standingsOf(benchmark, board)}
      board={{ benchmark: board.benchmark, stat, interval, unit }}
      scale={scaleFor(entries, baselines, unit)}
      mostCompared={MAX_COMPARED}
    >
      <div className="flex flex-wrap justify-between gap-x-6 gap-y-2 border-t border-line p-3 wide:px-4">
        <IntervalLegend board={board} rows={entries} />
        {entries.length > 1 && <p className="text-xs text-muted">Tick rows to compare them.</p>}
      </div>
    </StandingsTable>
  );
}
