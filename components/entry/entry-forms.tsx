"use client";

import { useState } from "react";
import { ActionButton } from "../ui/action-button";
import { ActionForm } from "../ui/action-form";
import { api } from "../ui/api";
import { ConfirmButton } from "../ui/confirm-button";
import { TextField } from "../ui/fields";
import { ZonedTimeField } from "../ui/zoned-time-field";

export function EmbargoForm({ id, until }: { id: string; until: string | null }) {
  const [typed, setTyped] = useState(until ?? "");
  const set = (until: string | null) => api("PUT /entries/{id}/embargo", { params: { id }, body: { until } });
  return (
    <>
      <ZonedTimeField
        label="Embargo ends"
        defaultValue={until && `${until.slice(0, 19)}Z`}
        onChange={setTyped}
      />
      <div className="flex flex-wrap gap-2">
        <ActionButton action={() => set(typed)}>
          {until ? "Move the embargo" : "Set the embargo"}
        </ActionButton>
        {until && <ActionButton action={() => set(null)}>Keep it private instead</ActionButton>}
      </div>
    </>
  );
}

export function CutoffForm({ id, cutoff }: { id: string; cutoff: string | null }) {
  return (
    <ActionForm
      submit="Declare"
      action={(field) =>
        api("PUT /entries/{id}/training-cutoff", { params: { id }, body: { cutoff: field("cutoff") } })
      }
    >
      <TextField
        label="Month or day"
        name="cutoff"
        defaultValue={cutoff ?? ""}
        placeholder="YYYY-MM"
        autoComplete="off"
      />
    </ActionForm>
  );
}

export function WithdrawForm({ id, inLab, isPublic }: { id: string; inLab: boolean; isPublic: boolean }) {
  const [reason, setReason] = useState("");
  const body = { reason: reason.trim() || undefined };
  return (
    <div className="flex flex-wrap items-end gap-2">
      <TextField
        label={inLab ? "Reason for withdrawing (optional)" : "Reason for withdrawing"}
        required={!inLab}
        maxLength={300}
        autoComplete="off"
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      <ConfirmButton
        label="Withdraw"
        question="Withdraw this entry?"
        confirm="Withdraw it"
        action={() => api("POST /entries/{id}/withdraw", { params: { id }, body })}
      >
        {isPublic
          ? "It loses its rank. The board keeps a marker with its name and the reason, even if it comes back, and anyone can still read its page."
          : "It stays private, and any embargo is dropped. It still counts among its lab’s entries."}
      </ConfirmButton>
    </div>
  );
}

export function RestoreButton({ id }: { id: string }) {
  return (
    <ActionButton action={() => api("POST /entries/{id}/restore", { params: { id } })}>
      Restore the entry
    </ActionButton>
  );
}
