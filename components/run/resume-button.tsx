"use client";

import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";

export function ResumeButton({ id }: { id: string }) {
  return (
    <ActionButton tone="primary" action={() => api("POST /runs/{id}/resume", { params: { id } })}>
      Resume
    </ActionButton>
  );
}
