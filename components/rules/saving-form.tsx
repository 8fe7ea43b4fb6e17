"use client";

import { useState, type ReactNode } from "react";
import type { ReadField } from "../ui/action-form";
import { Button } from "../ui/button";
import { Failure } from "../ui/notice";
import { useAction } from "../ui/use-action";

interface Props {
  submit: string;
  /** Resolves as an `Action` does. */
  action: (field: ReadField) => Promise<unknown>;
  beside?: ReactNode;
  children: ReactNode;
}

/** A form of several lines, which keeps what was typed whether it is saved or refused. */
export function SavingForm({ submit, action, beside, children }: Props) {
  const { run, busy, error } = useAction();
  const [saved, setSaved] = useState(false);

  async function send(data: FormData) {
    setSaved(false);
    const next = await action((name) => ((data.get(name) as string | null) ?? "").trim());
    setSaved(typeof next !== "string");
    return next;
  }

  return (
    <form
      className="space-y-4"
      onChange={() => setSaved(false)}
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        run(() => send(data));
      }}
    >
      {children}
      <Failure message={error} />
      <div className="flex flex-wrap items-center gap-3">
        <Button type="submit" tone="primary" busy={busy}>
          {submit}
        </Button>
        {beside}
        <span role="status" className="text-sm text-muted">
          {saved && !busy && "Saved."}
        </span>
      </div>
    </form>
  );
}

export const numberOrNull = (text: string) => (text === "" ? null : Number(text));
