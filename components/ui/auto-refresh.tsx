"use client";

import { useRouter } from "next/navigation";
import { useTransition } from "react";
import { api } from "./api";
import { Notice } from "./notice";
import { usePoll } from "./use-poll";

const EVERY_MS = 3000;

/** Renders the page again for as long as this is on it. */
export function AutoRefresh() {
  const router = useRouter();
  const [refreshing, startTransition] = useTransition();
  const trouble = usePoll(true, async (signal) => {
    // A refresh reports no failure, and a proxy's error would replace the page, so ask first.
    await api("GET /health", { signal });
    if (!refreshing) startTransition(() => router.refresh());
    return EVERY_MS;
  });
  return trouble && <Notice>{trouble}</Notice>;
}
