"use client";

import { useState } from "react";
import { announceRename } from "../site/account-links";
import { ActionForm, type ReadField } from "../ui/action-form";
import { api } from "../ui/api";
import { TextField } from "../ui/fields";

export function RenameForm({ name }: { name: string | null }) {
  const [saved, setSaved] = useState(false);

  async function rename(field: ReadField) {
    await api("PATCH /me", { body: { name: field("name") } });
    setSaved(true);
    announceRename();
  }

  return (
    <ActionForm
      submit="Save"
      action={rename}
      extra={
        <p role="status" className="text-sm text-muted">
          {saved && "Saved."}
        </p>
      }
    >
      <TextField
        label="Your name"
        name="name"
        defaultValue={name ?? ""}
        maxLength={80}
        autoComplete="name"
        onChange={() => setSaved(false)}
      />
    </ActionForm>
  );
}
