import { useRouter, useSearchParams } from "next/navigation";
import { useEffect, useMemo } from "react";
import type { BoardFilter } from "@/lib/contracts/api/boards";
import { readFilter } from "./query";

/** The search, filters and order in the address, on the server and in the browser alike. */
export function useBoardFilter(): BoardFilter {
  const search = useSearchParams();
  return useMemo(() => readFilter(search), [search]);
}

const TYPING_PAUSE_MS = 200;

/** The filters change only the address. For what the server has `drawn`, this asks it again, and is true meanwhile. */
export function useRedrawing(drawn: BoardFilter | undefined): boolean {
  const router = useRouter();
  const wanted = JSON.stringify(useBoardFilter());
  const stale = drawn !== undefined && wanted !== JSON.stringify(drawn);
  useEffect(() => {
    if (!stale) return;
    const timer = setTimeout(() => router.refresh(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [router, stale, wanted]);
  return stale;
}
