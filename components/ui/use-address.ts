import { usePathname, useSearchParams } from "next/navigation";
import { changeQuery, type QueryChange } from "./query-change";

/** Gives this page's address with some of its parameters changed. */
export function useAddress(): (change: QueryChange) => string {
  const path = usePathname();
  const search = useSearchParams();
  return (change) => {
    const query = changeQuery(search, change);
    return query.size > 0 ? `${path}?${query}` : path;
  };
}
