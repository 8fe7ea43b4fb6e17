import type { ReactNode } from "react";
import { inertText } from "./inert-text";
import { Time } from "./time";

interface Props {
  reason: string | null;
  by: string | null;
  at: string;
  /** A later decision stands in its place. */
  replaced: boolean;
  children: ReactNode;
}

export function Decision({ reason, by, at, replaced, children }: Props) {
  return (
    <div className={`space-y-0.5 border-l-2 pl-3 text-sm ${replaced ? "border-line" : "border-accent"}`}>
      <p className="font-medium wrap-anywhere">{children}</p>
      {reason && <p className="whitespace-pre-wrap wrap-anywhere">{inertText(reason)}</p>}
      <p className="text-xs text-muted">
        {by ?? "A maintainer"}, <Time at={at} />
        {replaced && ", since replaced"}
      </p>
    </div>
  );
}
