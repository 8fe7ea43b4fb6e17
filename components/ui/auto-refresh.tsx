"use client";

import { api } from "./api";
import { Notice } from "./notice";
import { usePoll } from "./use-poll";
import { useRefresh } from "./use-refresh";

const EVERY_MS = 3000;

/** Renders the page again for as long as this is on it. */
export function AutoRefresh() {
  const refresh = useRefresh();
  const trouble = usePoll(true, async (signal) => {
    // A refresh reports no failure, and a proxy's error would replace the page, so ask first.
    await api("GET /health", { signal });
    refresh();
    return EVERY_MS;
  });
  return trouble && <Notice>{trouble}</Notice>;
}
