"use client";

import { useRef, useState } from "react";
import { Button } from "./button";

/** A line may not break after its dashes. */
const FLAG = /(?<= )(--?[\w-]{1,24})/;

/** Text to be copied: a command, a file or a secret. */
export function Snippet({ label, children }: { label: string; children: string }) {
  const text = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<"Copied" | "Selected" | null>(null);

  async function copy() {
    try {
      await navigator.clipboard.writeText(children);
      setOutcome("Copied");
    } catch {
      // There is no clipboard over plain HTTP, but a selection can still be copied by hand.
      if (text.current) getSelection()?.selectAllChildren(text.current);
      setOutcome("Selected");
    }
  }

  return (
    <figure aria-label={label} className="rounded-md border border-line bg-well text-ink">
      <figcaption className="flex items-center justify-between gap-2 pt-1 pr-1 pl-3 text-xs text-muted">
        {label}
        <Button
          small
          aria-live="polite"
          className="min-h-7 border-transparent bg-transparent text-xs hover:text-ink"
          onClick={() => void copy()}
          onBlur={() => setOutcome(null)}
        >
          {outcome ?? "Copy"}
        </Button>
      </figcaption>
      <pre className="px-3 pb-3 text-sm wrap-anywhere whitespace-pre-wrap">
        <code ref={text}>
          {children.split(FLAG).map((part, index) => (
            <span key={index} className={index % 2 === 1 ? "whitespace-nowrap" : undefined}>
              {part}
            </span>
          ))}
        </code>
      </pre>
    </figure>
  );
}
