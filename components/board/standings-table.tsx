"use client";

import { useCallback, useState, type ReactNode } from "react";
import { filterRows } from "@/lib/boards/filter";
import type { Board, BoardFilter } from "@/lib/contracts/api/boards";
import type { Scale } from "../charts/scale";
import { BoardFilters } from "./board-filters";
import { BoardPager } from "./board-pager";
import { CompareBar } from "./compare-bar";
import type { FilterChoices } from "./filter-choices";
import type { BoardPaging } from "./paging";
import type { FilledColumns, TableRow } from "./standing";
import { StandingRow } from "./standing-row";
import { StandingsHead } from "./standings-head";
import { useBoardFilter, useRedrawing } from "./use-board-filter";
import type { Shown } from "./view";

interface Props {
  board: Shown & Pick<Board, "benchmark">;
  rows: TableRow[];
  /** Set where `rows` is one page, which the server chose by this filter. Otherwise they are the whole board. */
  paged: (BoardPaging & { filter: BoardFilter }) | undefined;
  choices: FilterChoices;
  scale: Scale;
  columns: FilledColumns;
  mostCompared: number;
  /** Goes under the rows. */
  children: ReactNode;
}

export function StandingsTable({ rows, paged, choices, mostCompared, children, ...shared }: Props) {
  const filter = useBoardFilter();
  const redrawing = useRedrawing(paged?.filter);
  const shown = paged ? rows : filterRows(rows, filter);
  const [picked, setPicked] = useState<string[]>([]);
  const pick = useCallback(
    (id: string, on: boolean) =>
      setPicked((ids) => [...ids.filter((other) => other !== id), ...(on ? [id] : [])]),
    [],
  );
  const hidden = picked.filter((id) => !shown.some((row) => row.id === id));

  return (
    <>
      <BoardFilters choices={choices} shown={paged?.rows ?? shown.length} />
      <div className="card standings-card">
        <div
          aria-busy={redrawing}
          className="scroll-frame rounded-t-xl transition-opacity aria-busy:opacity-60"
        >
          <table aria-label="Standings" className="standings">
            <StandingsHead {...shared} />
            <tbody>
              {shown.map((row) => (
                <StandingRow
                  key={row.id}
                  {...shared}
                  row={row}
                  category={filter.category}
                  picked={picked.includes(row.id)}
                  onPick={pick}
                />
              ))}
            </tbody>
          </table>
        </div>
        {shown.length === 0 && (
          <p className="border-t border-line px-4 py-7 text-center text-sm text-muted">
            No entry matches. Try fewer words, or clear the filters.
          </p>
        )}
        {paged && (
          <div className="border-t border-line p-3 empty:hidden wide:px-4">
            <BoardPager {...paged} />
          </div>
        )}
        <CompareBar board={shared.board} picked={picked.length} hidden={hidden} most={mostCompared} />
        {children}
      </div>
    </>
  );
}
