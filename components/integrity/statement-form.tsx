"use client";

import { useState, type ReactNode } from "react";
import { MAX_DECISION_CHARS } from "@/lib/contracts/api/run-rubrics";
import { Button, type ButtonProps } from "../ui/button";
import { Failure } from "../ui/notice";
import { TextArea } from "../ui/text-area";
import { useAction } from "../ui/use-action";

interface Props {
  /** Names the act. The form is folded under it. */
  title: string;
  label: string;
  /** Who will read the text, and what follows. */
  about: string;
  submit: string;
  tone?: ButtonProps["tone"];
  maxChars?: number;
  send: (text: string) => Promise<unknown>;
  children?: ReactNode;
}

/** An act that needs words. What was typed stays if it is refused. */
export function StatementForm({
  title,
  label,
  about,
  submit,
  tone,
  maxChars = MAX_DECISION_CHARS,
  send,
  children,
}: Props) {
  const { run, busy, error } = useAction();
  const [open, setOpen] = useState(false);
  const [text, setText] = useState("");

  async function act() {
    await send(text);
    setText("");
    setOpen(false);
  }

  return (
    <details
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      className="card text-sm"
    >
      <summary className="cursor-pointer px-4 py-2.5 font-medium">{title}</summary>
      <form
        aria-label={title}
        className="space-y-3 border-t border-line p-4"
        onSubmit={(event) => {
          event.preventDefault();
          run(act);
        }}
      >
        {children}
        <TextArea {...{ label, about }} required maxLength={maxChars} value={text} onChange={setText} />
        <Button type="submit" tone={tone} busy={busy}>
          {submit}
        </Button>
        <Failure message={error} />
      </form>
    </details>
  );
}
