"use client";

import { useCallback, useState, type ReactNode } from "react";
import { filterRows } from "@/lib/boards/filter";
import type { Board } from "@/lib/contracts/api/boards";
import type { Scale } from "../charts/scale";
import { BoardFilters } from "./board-filters";
import { CompareBar } from "./compare-bar";
import type { Columns, Standing } from "./standing";
import { StandingRow } from "./standing-row";
import { StandingsHead } from "./standings-head";
import { useBoardFilter } from "./use-board-filter";
import type { Shown } from "./view";

interface Props {
  board: Shown & Pick<Board, "benchmark">;
  rows: Standing[];
  scale: Scale;
  columns: Columns;
  mostCompared: number;
  /** Goes under the rows. */
  children: ReactNode;
}

export function StandingsTable({ rows, mostCompared, children, ...shared }: Props) {
  const filter = useBoardFilter();
  const shown = filterRows(rows, filter);
  const [picked, setPicked] = useState<string[]>([]);
  const pick = useCallback(
    (id: string, on: boolean) =>
      setPicked((ids) => [...ids.filter((other) => other !== id), ...(on ? [id] : [])]),
    [],
  );
  const hidden = picked.filter((id) => !shown.some((row) => row.id === id));

  return (
    <>
      <BoardFilters rows={rows} shown={shown.length} />
      <div className="card standings-card">
        <div className="relative wide:overflow-x-auto">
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
        <CompareBar board={shared.board} picked={picked.length} hidden={hidden} most={mostCompared} />
        {children}
      </div>
    </>
  );
}
