"use client";

import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";

export function InspectButton({ run }: { run: string }) {
  return (
    <ActionButton action={() => api("POST /runs/{id}/inspections", { params: { id: run } })}>
      Ask the inspector
    </ActionButton>
  );
}
