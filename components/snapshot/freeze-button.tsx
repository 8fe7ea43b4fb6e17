"use client";

import { ApiError, type Input } from "@/lib/client/api";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";

/** The page is the same for everyone, so it learns only from the reply that a visitor must sign in. */
export function FreezeButton({
  slug,
  view,
}: {
  slug: string;
  view: Input<"POST /benchmarks/{slug}/snapshots">["body"];
}) {
  async function freeze(): Promise<string> {
    try {
      const { id } = await api("POST /benchmarks/{slug}/snapshots", { params: { slug }, body: view });
      return `/snapshots/${id}`;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 401) throw error;
      return `/sign-in?${new URLSearchParams({ callbackUrl: location.pathname + location.search })}`;
    }
  }
  return (
    <ActionButton tone="primary" action={freeze}>
      Make a snapshot
    </ActionButton>
  );
}
