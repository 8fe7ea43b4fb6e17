"use client";

import type { ReactNode } from "react";
import { Button } from "./button";
import { Failure } from "./notice";
import { useAction } from "./use-action";

export type ReadField = (name: string) => string;

interface Props {
  submit: string;
  /** Gets a reader of the form's fields, and resolves as an `Action` does. */
  action: (field: ReadField) => Promise<unknown>;
  /** Below the line of fields. */
  extra?: ReactNode;
  children: ReactNode;
}

export function ActionForm({ submit, action, extra, children }: Props) {
  const { run, busy, error } = useAction();

  async function send(form: HTMLFormElement) {
    const data = new FormData(form);
    const next = await action((name) => (data.get(name) as string | null) ?? "");
    form.reset();
    return next;
  }

  return (
    <form
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        run(() => send(form));
      }}
    >
      <div className="flex flex-wrap items-end gap-2">
        {children}
        <Button type="submit" busy={busy}>
          {submit}
        </Button>
      </div>
      {extra}
      <Failure message={error} />
    </form>
  );
}
