import { usePathname, useSearchParams } from "next/navigation";
import { useEffect, useState, type MouseEvent } from "react";

export const DRAFT_TABS = { overview: "Overview", details: "Details", metrics: "Metrics", files: "Files" };

const placeIn = (search: URLSearchParams) => ({
  tab: Object.keys(DRAFT_TABS).find((name) => name === search.get("tab")) ?? "overview",
  path: search.get("path"),
});
type Opened = ReturnType<typeof placeIn>;

const hrefOf = ({ tab, path }: Opened) => `?${new URLSearchParams({ tab, ...(path && { path }) })}`;

/**
 * The tab and the file that are open. They are shown in the address, but the router is not told: if its query changes
 * while the fetch that follows a save is under way, it loads the whole page again, and what was typed since is lost.
 */
export function useDraftPlace() {
  const page = usePathname();
  const search = useSearchParams();
  const [place, setPlace] = useState(placeIn(search));

  // After every render, as a refresh puts the router's address back. It ignores a change that carries its own state.
  useEffect(() => {
    const shown = hrefOf(placeIn(new URLSearchParams(location.search)));
    if (location.pathname === page && shown !== hrefOf(place))
      history.replaceState(history.state, "", hrefOf(place));
  });

  const open = (change: Partial<Opened>) => setPlace((now) => ({ ...now, ...change }));
  return {
    ...place,
    open,
    /** The props of a link that leads there, which is a plain one until the script has loaded. */
    linkTo: (change: Partial<Opened>, then?: () => void) => ({
      href: hrefOf({ ...place, ...change }),
      onClick(event: MouseEvent) {
        if (event.metaKey || event.ctrlKey || event.shiftKey) return;
        event.preventDefault();
        open(change);
        then?.();
      },
    }),
  };
}
export type DraftPlace = ReturnType<typeof useDraftPlace>;
