"use client";

import type { ReactNode } from "react";
import type { BoardFilter } from "@/lib/contracts/api/boards";
import { useRedrawing } from "../board/use-board-filter";

export function FollowFilters({ drawn, children }: { drawn: BoardFilter; children: ReactNode }) {
  const stale = useRedrawing(drawn);
  return (
    <div aria-busy={stale} className="space-y-10 pt-3 transition-opacity aria-busy:opacity-60">
      {children}
    </div>
  );
}
