"use client";

import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { formatDuration } from "../ui/format";

interface Props {
  submission: SubmissionView;
  track: SubmissionView["track"];
}

export function ExtendButton({ submission: { id, extendableTo }, track: { slug, name, limits } }: Props) {
  async function extend() {
    const made = await api("POST /submissions/{id}/extend", { params: { id }, query: { track: slug } });
    return `/submissions/${made.id}`;
  }

  return (
    <ConfirmButton
      tone="primary"
      label={extendableTo.length > 1 ? `Extend: ${name}` : "Extend"}
      question="Extend these runs?"
      confirm="Extend the runs"
      action={extend}
    >
      Every run of this entry goes on from its workspace, with its seed, up to{" "}
      {formatDuration(limits.timeSec * 1000)}
      {limits.budgetUsd > 0 && ` and $${limits.budgetUsd} of your lab’s model use`} a run, counting what it
      has used. The results make a new entry on the track “{name}”, and this one stays as it is.
    </ConfirmButton>
  );
}
