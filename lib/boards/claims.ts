import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { Outside } from "@/lib/contracts/published";
import { aggregate, parseStat, runsNeeded, TIE } from "@/lib/scoring";

type Figures = Pick<BoardEntry, "aggregates" | "tasks">;

/** A row's score under any statistic, whichever one its board shows. Null where it would be unranked. */
export function scoreUnder(name: string, { aggregates, tasks }: Figures): number | null {
  const stat = parseStat(name);
  if (stat === null) return null;
  if (aggregates) return aggregates.scores.find((given) => sameStat(given.stat, stat))?.score ?? null;
  const runs = tasks.map((task) => task.runScores);
  const whole = runs.length > 0 && runs.every((scores) => scores.length >= runsNeeded(stat));
  return whole ? aggregate(runs, stat) : null;
}

const canonical = (stat: string) => (stat === "best@1" ? "mean" : stat);

export const sameStat = (a: string, b: string) => canonical(a) === canonical(b);

/** `precision` is one unit in the last place of the claimed figure. */
export const exceedsRounding = (difference: number, precision: number) =>
  Math.abs(difference) > Math.max(precision - TIE, TIE);

export function checkClaims(
  outside: Pick<Outside, "claims" | "reported"> | null,
  row: Figures,
): BoardEntry["claims"] {
  return (outside?.claims ?? []).map(({ stat, score: claimed, spread, precision, recomputed }) => {
    // Where the row is only this same total, agreeing with it would confirm nothing.
    const restated = outside?.reported?.stats.some(
      (given) => sameStat(given.stat, stat) && given.total === claimed && !given.tasks && !given.categories,
    );
    const computed = recomputed ?? (restated ? null : scoreUnder(stat, row));
    const difference = computed === null ? null : computed - claimed;
    const differs = difference !== null && exceedsRounding(difference, precision);
    return { stat, claimed, spread, computed, difference, differs };
  });
}
