import type { ReactNode } from "react";

interface Props {
  title?: string;
  alarm?: boolean;
  children: ReactNode;
}

export function Notice({ title, alarm = false, children }: Props) {
  const tone = alarm ? "border-alarm/40 bg-alarm/6" : "border-accent/25 bg-tint";
  return (
    <div
      role={alarm ? "alert" : "status"}
      className={`space-y-1 rounded-lg border px-4 py-3 text-sm ${tone}`}
    >
      {title && <p className={`font-semibold ${alarm ? "text-alarm" : ""}`}>{title}</p>}
      <div className="space-y-2">{children}</div>
    </div>
  );
}

export function Failure({ message }: { message: string | null }) {
  return message && <Notice alarm>{message}</Notice>;
}

export function Empty({ children }: { children: ReactNode }) {
  return (
    <p className="rounded-xl border border-dashed border-edge/50 bg-card/50 px-4 py-9 text-center text-sm text-muted">
      {children}
    </p>
  );
}
