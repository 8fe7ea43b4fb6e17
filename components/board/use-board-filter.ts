import { useSearchParams } from "next/navigation";
import { useEffect, useMemo } from "react";
import type { BoardFilter } from "@/lib/contracts/api/boards";
import { useRefresh } from "../ui/use-refresh";
import { readFilter } from "./query";

/** The search, filters and order in the address, on the server and in the browser alike. */
export function useBoardFilter(): BoardFilter {
  const search = useSearchParams();
  return useMemo(() => readFilter(search), [search]);
}

const TYPING_PAUSE_MS = 200;

/** The filters change only the address. For what the server has `drawn`, this asks it again, and is true meanwhile. */
export function useRedrawing(drawn: BoardFilter | undefined): boolean {
  const refresh = useRefresh();
  const wanted = JSON.stringify(useBoardFilter());
  const stale = drawn !== undefined && wanted !== JSON.stringify(drawn);
  useEffect(() => {
    if (!stale) return;
    let timer = setTimeout(function ask() {
      if (!refresh()) timer = setTimeout(ask, TYPING_PAUSE_MS);
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [refresh, stale, wanted]);
  return stale;
}
