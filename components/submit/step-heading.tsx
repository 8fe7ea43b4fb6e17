import type { ReactNode } from "react";

export function StepHeading({ number, children }: { number: number; children: ReactNode }) {
  return (
    <h2 className="flex items-center gap-2.5 text-lg font-semibold tracking-tight not-first:pt-4">
      <span className="grid size-6 shrink-0 place-items-center rounded-full bg-tint text-sm text-accent">
        {number}
      </span>{" "}
      {children}
    </h2>
  );
}
