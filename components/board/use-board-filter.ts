import { useSearchParams } from "next/navigation";
import { useMemo } from "react";
import type { BoardFilter } from "@/lib/contracts/api/boards";
import { readFilter } from "./query";

/** The search, filters and order in the address, on the server and in the browser alike. */
export function useBoardFilter(): BoardFilter {
  const search = useSearchParams();
  return useMemo(() => readFilter(search), [search]);
}
