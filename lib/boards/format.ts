import type { Budget, Unit } from "@/lib/contracts/published";

export const NONE = "–";

export const METHOD_NAMES = {
  expanded: "expanded bootstrap",
  percentile: "percentile bootstrap",
  runs: "stratified bootstrap",
};

function formatter(signDisplay: "negative" | "exceptZero") {
  const digits = (count: number) => ({
    minimumFractionDigits: count,
    maximumFractionDigits: count,
    signDisplay,
  });
  // Made on first use: each costs milliseconds, which a short command would feel.
  const made: Partial<Record<Unit, Intl.NumberFormat>> = {};
  return (value: number | null, unit: Unit = "score"): string => {
    if (value === null) return NONE;
    made[unit] ??= new Intl.NumberFormat(
      "en-US",
      unit === "percent" ? { style: "percent", ...digits(1) } : digits(3),
    );
    return made[unit].format(value).replace("-", "−");
  };
}

export const formatScore = formatter("negative");
export const formatDifference = formatter("exceptZero");

/** A difference of two percentages is in points: "3%" would read as a ratio. */
export const formatGap = (value: number | null, unit: Unit) =>
  formatDifference(value, unit).replace("%", "\u00a0points");

const plain = (value: number, digits: number) =>
  value.toLocaleString("en-US", { maximumFractionDigits: digits });

export function formatUsd(usd: number | null): string {
  if (usd === null) return NONE;
  if (usd > 0 && usd < 0.005) return "<$0.01";
  const digits = Number.isInteger(usd) ? 0 : 2;
  return `$${usd.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function formatHours(hours: number | null): string {
  if (hours === null) return NONE;
  if (hours >= 1) return `${plain(hours, 1)}\u00a0h`;
  return hours >= 1 / 60 ? `${plain(hours * 60, 1)}\u00a0min` : `${plain(hours * 3600, 1)}\u00a0s`;
}

/** Null where nothing is disclosed. */
export function formatBudget({ hours, usd, hardware }: Budget): string | null {
  const parts = [hours !== null && formatHours(hours), usd !== null && formatUsd(usd), hardware];
  return parts.filter(Boolean).join(", ") || null;
}

/** As they are printed. Printing is slow, and thousands of rows may share a few. */
export function budgetsOf(rows: readonly { budget: Budget }[]): Set<string | null> {
  const distinct = new Map(
    rows.map(({ budget }) => [`${budget.hours} ${budget.usd} ${budget.hardware}`, budget]),
  );
  return new Set(Array.from(distinct.values(), formatBudget));
}

/** Null where the entry's name says it. A Harbor job's has it in brackets, without the provider. */
export function modelBeside(entry: string, model: string | null): string | null {
  if (model === null || entry.endsWith(`(${model.slice(model.indexOf("/") + 1)})`)) return null;
  return entry.toLowerCase().includes(model.toLowerCase()) ? null : model;
}

/** "2–4", or "1" where a rank cannot move. */
export const formatRankRange = (range: readonly number[] | null) => [...new Set(range)].join("–");
