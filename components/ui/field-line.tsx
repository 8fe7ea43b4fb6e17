import type { ReactNode } from "react";

/** Fields side by side, as far as they fit. */
export function FieldLine({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap items-end gap-3">{children}</div>;
}
