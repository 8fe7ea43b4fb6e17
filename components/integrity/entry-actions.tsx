"use client";

import { counted } from "@/lib/contracts/amounts";
import type { EntryReviewView } from "@/lib/contracts/api/integrity";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { Link } from "../ui/link";
import { StatementForm } from "./statement-form";

export function SharingButton({ id, shared }: { id: string; shared: boolean }) {
  const toggle = () => api("PUT /entries/{id}/trajectories", { params: { id }, body: { shared: !shared } });
  if (shared)
    return (
      <ActionButton small action={toggle}>
        Stop sharing
      </ActionButton>
    );
  return (
    <ConfirmButton
      small
      label="Share trajectories"
      question="Share this entry’s trajectories?"
      confirm="Share"
      tone="primary"
      action={toggle}
    >
      Whoever sees the entry can then read and download the trajectory of each finished run, now and later,
      with your agent’s prompts. Held-out tasks, logs, workspaces and the agent’s files stay private. You can
      stop, but cannot take back what was read.
    </ConfirmButton>
  );
}

type Props = NonNullable<EntryReviewView["maintainer"]> & { id: string; audited: boolean };

export function EntryDecisions({ id, audited, results, openFlags, revision }: Props) {
  const params = { id };
  const mark = (note: string) =>
    api("POST /entries/{id}/review/audits", { params, body: { audited: !audited, note, revision } });
  return (
    <div className="max-w-2xl space-y-2">
      {openFlags > 0 && (
        <p className="text-sm">
          Its results have {counted(openFlags, "open flag")} in the{" "}
          <Link href="/maintainers/review" className="link">
            review queue
          </Link>
          . Only maintainers see this.
        </p>
      )}
      {audited ? (
        <StatementForm
          key="withdraw"
          title="Withdraw the audit"
          label="Why"
          about="It is shown on each of its runs."
          submit="Withdraw"
          send={mark}
        />
      ) : (
        results > 0 &&
        openFlags === 0 && (
          <StatementForm
            key="audit"
            title="Mark the entry as audited"
            label="What you looked at"
            about="This marks every run that gives it a result. Whoever sees the entry sees this note."
            submit="Mark as audited"
            send={mark}
          />
        )
      )}
      <StatementForm
        title="Disqualify all its runs"
        label="Reason"
        about="For a violation that is in the agent itself. The reason is public, the lab is told, and each run is reinstated on its own."
        submit="Disqualify all"
        tone="danger"
        send={(reason) => api("POST /entries/{id}/review/disqualification", { params, body: { reason } })}
      />
    </div>
  );
}
