import type { ReactNode } from "react";
import { Term } from "./term";

interface Props {
  alarm?: boolean;
  means?: string;
  children: ReactNode;
}

export function Badge({ alarm = false, means, children }: Props) {
  const tone = alarm ? "border-alarm/40 text-alarm" : "border-transparent bg-well text-muted";
  const look = `inline-block rounded-full border px-2 text-xs leading-4.5 font-normal whitespace-nowrap ${tone}`;
  if (!means) return <span className={look}>{children}</span>;
  return (
    <Term means={means} className={`${look} hover:border-edge`}>
      {children}
    </Term>
  );
}
