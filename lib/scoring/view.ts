import { MAX_K } from "./constants";
import { ScoringError } from "./errors";
import type { IntervalMethod, Stat, View } from "./types";

export const INTERVAL_METHODS = ["expanded", "percentile", "runs"] as const satisfies IntervalMethod[];

export function parseStat(text: string): Stat | null {
  const name = text.trim().toLowerCase();
  if (name === "mean" || name === "median" || name === "iqm") return name;
  const k = Number(/^best@(\d+)$/.exec(name)?.[1]);
  return k >= 1 && k <= MAX_K ? `best@${k}` : null;
}

/** The k of Best@k; null for the other statistics. */
export function statK(stat: Stat): number | null {
  return stat.startsWith("best@") ? Number(stat.slice("best@".length)) : null;
}

export function statLabel(stat: Stat): string {
  if (stat === "mean") return "Mean";
  if (stat === "median") return "Median";
  if (stat === "iqm") return "IQM";
  return `Best@${statK(stat)}`;
}

/** As it reads inside a sentence. */
export const statWord = (stat: string) =>
  stat === "mean" || stat === "median" ? stat : statLabel(stat as Stat);

export function checkView(stat: Stat, interval: IntervalMethod): string | null {
  if (parseStat(stat) !== stat) {
    return `"${stat}" is not a statistic. Use mean, median, iqm or best@K, with K from 1 to ${MAX_K}.`;
  }
  if (!INTERVAL_METHODS.includes(interval)) {
    return `"${interval}" is not an interval method. Use expanded, percentile or runs.`;
  }
  if (interval === "runs" && statK(stat) !== null) {
    return `The runs interval is not offered for ${statLabel(stat)}: resampled runs can never exceed the best one seen. Use expanded or percentile.`;
  }
  return null;
}

export function assertView({ stat, interval, seed }: View): void {
  const problem = checkView(stat, interval);
  if (problem) throw new ScoringError(problem, parseStat(stat) === stat ? "interval" : "stat");
  if (seed !== undefined && !Number.isSafeInteger(seed)) {
    throw new ScoringError(`The seed must be a whole number of at most 15 digits, not ${seed}.`, "seed");
  }
}
