import { useEffect, useEffectEvent } from "react";

const QUESTION = "You have changes that are not saved. Leave this page, and lose them?";

/** Asks before the page is closed, or a link leads away from it. */
export function useLeaveWarning(active: boolean, onLeave: () => void): void {
  const leave = useEffectEvent(onLeave);
  useEffect(() => {
    if (!active) return;
    const stop = new AbortController();
    const { signal } = stop;
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    // The router follows a link without unloading the page.
    addEventListener(
      "click",
      (event) => {
        const link = event.target instanceof Element ? event.target.closest("a") : null;
        if (!link || link.hasAttribute("download") || link.pathname === location.pathname) return;
        if (link.origin !== location.origin || event.metaKey || event.ctrlKey) return;
        if (confirm(QUESTION)) return leave();
        event.preventDefault();
        event.stopPropagation();
      },
      { signal, capture: true },
    );
    return () => stop.abort();
  }, [active]);
}
