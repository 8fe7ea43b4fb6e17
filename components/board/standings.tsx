import { filterRows } from "@/lib/boards/filter";
import type { BenchmarkView, Board } from "@/lib/contracts/api/boards";
import { MAX_COMPARED } from "@/lib/contracts/api/comparisons";
import { scaleFor } from "../charts/scale";
import { filterChoices } from "./filter-choices";
import { IntervalLegend } from "./interval-legend";
import { MOST_UNPAGED, askedPage } from "./paging";
import { readFilter } from "./query";
import { standingsOf } from "./standing";
import { StandingsTable } from "./standings-table";

interface Props {
  benchmark: BenchmarkView;
  board: Board;
  query: URLSearchParams;
}

export function Standings({ benchmark, board, query }: Props) {
  const { entries, baselines, stat, interval, unit } = board;
  const filter = readFilter(query);
  const page =
    entries.length > MOST_UNPAGED ? askedPage(filterRows(entries, filter), query.get("page")) : undefined;
  return (
    <StandingsTable
      {...standingsOf(benchmark, board, page?.shown ?? entries)}
      paged={page && { ...page.paging, filter }}
      choices={filterChoices(entries)}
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
