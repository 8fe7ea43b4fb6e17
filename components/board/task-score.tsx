import { formatScore, NONE } from "@/lib/boards/format";
import type { Unit } from "@/lib/contracts/published";

interface Props {
  score: number | null;
  baseline: number | null;
  unit?: Unit;
}

/** Signed by what the reader sees: a score that prints as the baseline's gets no mark. */
export function TaskScore({ score, baseline, unit }: Props) {
  if (score === null) return NONE;
  const text = formatScore(score, unit);
  if (baseline === null || text === formatScore(baseline, unit))
    return <span className="font-medium">{text}</span>;
  const above = score > baseline;
  return (
    <span className={`font-medium ${above ? "text-accent" : ""}`}>
      <span
        role="img"
        aria-label={`${above ? "above" : "below"} the baseline:`}
        className="mr-1 text-[0.625rem]"
      >
        {above ? "▲" : "▼"}
      </span>
      {text}
    </span>
  );
}
