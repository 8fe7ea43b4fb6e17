import type { ReactNode } from "react";

/** Side by side on a wide screen. */
export function Columns({ children }: { children: ReactNode }) {
  return <div className="grid grid-cols-1 items-start gap-x-12 gap-y-10 lg:grid-cols-2">{children}</div>;
}

export function Column({ children }: { children: ReactNode }) {
  return <div className="space-y-10">{children}</div>;
}
