"use client";

import type { SubmissionView } from "@/lib/contracts/api/submissions";
import { isFinal } from "@/lib/contracts/status";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";

export function CancelButton({ submission }: { submission: SubmissionView }) {
  const { id, runs, smoke, track } = submission;
  const queued = runs.filter(({ status }) => status === "queued").length;
  const begun = runs.filter(({ status }) => !isFinal(status)).length - queued;
  return (
    <ConfirmButton
      label="Cancel"
      question="Cancel this submission?"
      confirm="Cancel the submission"
      action={() => api("POST /submissions/{id}/cancel", { params: { id } })}
    >
      {smoke
        ? "A smoke run is never ranked, so cancelling it costs nothing on the board."
        : track.limits.extends
          ? "If none of its runs has begun, the extension is dropped at no cost and can be asked for again. Otherwise every unfinished run counts as failed on this track, for good. The first entry is not affected."
          : `Runs that have begun (${begun} now) count as failed, and lower this entry’s figures for good. Queued runs (${queued} now) are dropped at no cost, though an entry with too few runs is unranked. Finished runs keep their scores.`}
    </ConfirmButton>
  );
}
