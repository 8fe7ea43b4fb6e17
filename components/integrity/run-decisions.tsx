"use client";

import { useState } from "react";
import { MAX_REPLY_CHARS, type ReviewedFlag, type RunReviewView } from "@/lib/contracts/api/integrity";
import { DETECTOR_TITLES } from "@/lib/contracts/flags";
import { canBeRuledOn } from "@/lib/contracts/review";
import type { RunStatus } from "@/lib/contracts/status";
import { api } from "../ui/api";
import { CheckField } from "../ui/fields";
import { inertText } from "../ui/inert-text";
import { StatementForm } from "./statement-form";

interface Props {
  id: string;
  status: RunStatus;
  review: RunReviewView;
}

/** All are chosen until one is unticked. */
function useFlagChoice(flags: ReviewedFlag[], legend: string) {
  const [left, setLeft] = useState<number[]>([]);
  const fields = flags.length > 0 && (
    <fieldset className="space-y-2 wrap-anywhere">
      <legend className="mb-2 font-medium">{legend}</legend>
      {flags.map(({ id, detector, summary }) => (
        <CheckField
          key={id}
          label={`${DETECTOR_TITLES[detector]}, flag ${id}`}
          about={inertText(summary)}
          checked={!left.includes(id)}
          onChange={({ target }) =>
            setLeft(target.checked ? left.filter((one) => one !== id) : [...left, id])
          }
        />
      ))}
    </fieldset>
  );
  return { fields, chosen: flags.map(({ id }) => id).filter((id) => !left.includes(id)) };
}

function DecideFlags({
  id,
  flags,
  state,
}: {
  id: string;
  flags: ReviewedFlag[];
  state: "dismissed" | "open";
}) {
  const { fields, chosen } = useFlagChoice(flags, "Flags");
  if (flags.length === 0) return null;
  return (
    <StatementForm
      title={state === "open" ? "Open dismissed flags again" : "Dismiss flags"}
      label="Why"
      about="Only maintainers see this."
      submit={state === "open" ? "Open again" : "Dismiss"}
      send={(reason) =>
        api("POST /runs/{id}/review/flag-decisions", {
          params: { id },
          body: { flags: chosen, state, reason },
        })
      }
    >
      {fields}
    </StatementForm>
  );
}

function Disqualify({ id, flags }: { id: string; flags: ReviewedFlag[] }) {
  const { fields, chosen } = useFlagChoice(
    flags,
    "Flags that this confirms, whose evidence the lab will see",
  );
  return (
    <StatementForm
      title="Disqualify the run"
      label="Reason"
      about="Whoever sees the run sees this, so quote nothing that gives the task away. The lab is told, and can reply."
      submit="Disqualify"
      tone="danger"
      send={(reason) =>
        api("POST /runs/{id}/review/disqualification", { params: { id }, body: { reason, flags: chosen } })
      }
    >
      {fields}
    </StatementForm>
  );
}

function Audit({ id, review: { audit, revision } }: Omit<Props, "status">) {
  const audited = audit !== "audited";
  return (
    <StatementForm
      title={audited ? "Mark the run as audited" : "Withdraw the audit"}
      label={audited ? "What you looked at" : "Why"}
      about="Whoever sees the run sees this note."
      submit={audited ? "Mark as audited" : "Withdraw"}
      send={(note) =>
        api("POST /runs/{id}/review/audits", {
          params: { id },
          body: { audited, note, revision: revision ?? undefined },
        })
      }
    />
  );
}

export function ReplyForm({ id, as }: { id: string; as: "lab" | "maintainer" }) {
  return (
    <StatementForm
      title={as === "lab" ? "Reply for your lab" : "Answer the lab, and keep the ruling"}
      label={as === "lab" ? "Your reply" : "Your answer"}
      about="It is shown beside the reason to whoever sees the run, and cannot be changed or removed."
      submit={as === "lab" ? "Reply" : "Answer"}
      maxChars={MAX_REPLY_CHARS}
      send={(text) => api("POST /runs/{id}/review/replies", { params: { id }, body: { text, as } })}
    />
  );
}

export function RunDecisions({ id, status, review }: Props) {
  const open = review.flags.filter(({ state, current }) => state === "open" && current);
  const dismissed = review.flags.filter(({ state }) => state === "dismissed");
  const last = review.record.findLast(({ act }) => act !== "audited" && act !== "unaudited");
  return (
    <div className="space-y-2">
      <DecideFlags id={id} flags={open} state="dismissed" />
      {status === "graded" && (open.length === 0 || review.audit === "audited") && (
        <Audit id={id} review={review} />
      )}
      {canBeRuledOn(status) && <Disqualify id={id} flags={open} />}
      {last?.act === "replied" && <ReplyForm id={id} as="maintainer" />}
      {status === "disqualified" && last && (
        <StatementForm
          title="Reinstate the run"
          label="Reason"
          about="Whoever sees the run sees this. It counts again as it did before, and the lab is told."
          submit="Reinstate"
          send={(reason) => api("POST /runs/{id}/review/reinstatement", { params: { id }, body: { reason } })}
        />
      )}
      <DecideFlags id={id} flags={dismissed} state="open" />
    </div>
  );
}
