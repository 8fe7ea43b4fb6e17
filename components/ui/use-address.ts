import { usePathname, useSearchParams } from "next/navigation";
import { changeQuery, type QueryChange } from "./query-change";

function addressOf(path: string, search: URLSearchParams, change: QueryChange) {
  const query = changeQuery(search, change);
  return query.size > 0 ? `${path}?${query}` : path;
}

/** Gives this page's address with some of its parameters changed. */
export function useAddress(): (change: QueryChange) => string {
  const path = usePathname();
  const search = useSearchParams();
  return (change) => addressOf(path, search, change);
}

/** The same for an event's handler. The router's address lags behind the browser's during a refresh. */
export const addressNow = (change: QueryChange) =>
  addressOf(location.pathname, new URLSearchParams(location.search), change);
