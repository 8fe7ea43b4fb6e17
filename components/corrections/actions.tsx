"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { MAX_NOTE_CHARS } from "@/lib/contracts/api/corrections";
import { ActionButton } from "../ui/action-button";
import { api } from "../ui/api";
import { Button } from "../ui/button";
import { ConfirmButton } from "../ui/confirm-button";
import { Failure } from "../ui/notice";
import { TextArea } from "../ui/text-area";
import { useAction } from "../ui/use-action";

export function StartRegrade({ id }: { id: string }) {
  return (
    <ActionButton tone="primary" action={() => api("POST /corrections/{id}/regrade", { params: { id } })}>
      Start the regrade
    </ActionButton>
  );
}

export function Discard({ id }: { id: string }) {
  return (
    <ConfirmButton
      label="Discard"
      question="Discard this correction?"
      confirm="Discard the correction"
      action={() => api("POST /corrections/{id}/discard", { params: { id } })}
    >
      The board stays as it is, and any regrades are stopped. The same change can be proposed again.
    </ConfirmButton>
  );
}

/** The note can be written while the preview is made. `token` names the preview on the page, once there is one. */
export function ApplyForm({ id, token }: { id: string; token: string | null }) {
  const router = useRouter();
  const [note, setNote] = useState("");
  const { run, busy, error } = useAction();

  async function apply(token: string) {
    try {
      await api("POST /corrections/{id}/apply", { params: { id }, body: { note, token } });
    } catch (error) {
      // Most refusals are of a preview that is no longer true, so show the present one.
      router.refresh();
      throw error;
    }
  }

  return (
    <form
      className="max-w-3xl space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (token) run(() => apply(token));
      }}
    >
      <TextArea
        label="Public note"
        about="Say what changes, and why. It is public for good, so name no private entry."
        required
        rows={4}
        maxLength={MAX_NOTE_CHARS}
        value={note}
        onChange={setNote}
      />
      <Failure message={error} />
      {token ? (
        <Button type="submit" tone="primary" busy={busy}>
          Apply to all entries
        </Button>
      ) : (
        <p className="text-sm text-muted">It can be applied once the ranks are known.</p>
      )}
    </form>
  );
}
