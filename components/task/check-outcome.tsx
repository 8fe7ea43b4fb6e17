import type { CheckItem } from "@/lib/contracts/api/checks";

const OUTCOMES: Record<CheckItem["outcome"], { name: string; sign: string; tone: string }> = {
  passed: { name: "Passed", sign: "✓", tone: "text-accent" },
  failed: { name: "Failed", sign: "✕", tone: "font-semibold text-alarm" },
  "not-applicable": { name: "Not applicable", sign: "–", tone: "text-muted" },
  running: { name: "Running", sign: "●", tone: "text-muted" },
};

export function CheckOutcome({ outcome }: Pick<CheckItem, "outcome">) {
  const { name, sign, tone } = OUTCOMES[outcome];
  return (
    <span className={`whitespace-nowrap ${tone}`}>
      <span aria-hidden className={`mr-1 ${outcome === "running" ? "motion-safe:animate-pulse" : ""}`}>
        {sign}
      </span>
      {name}
    </span>
  );
}
