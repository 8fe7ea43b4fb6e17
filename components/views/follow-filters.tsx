"use client";

import { useRouter } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import type { BoardFilter } from "@/lib/contracts/api/boards";
import { useBoardFilter } from "../board/use-board-filter";

const TYPING_PAUSE_MS = 200;

/** The filters change only the address. Views are drawn on the server, so this asks it for the one that now applies. */
export function FollowFilters({ drawn, children }: { drawn: BoardFilter; children: ReactNode }) {
  const router = useRouter();
  const wanted = JSON.stringify(useBoardFilter());
  const stale = wanted !== JSON.stringify(drawn);
  useEffect(() => {
    if (!stale) return;
    const timer = setTimeout(() => router.refresh(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [router, stale, wanted]);
  return (
    <div aria-busy={stale} className="space-y-10 pt-3 transition-opacity aria-busy:opacity-60">
      {children}
    </div>
  );
}
