export const SORT_KEYS = ["score", "mean", "completion", "improvementRate", "runs", "costUsd"] as const;

export type SortKey = (typeof SORT_KEYS)[number];
type SortOrder = "asc" | "desc";

type Sortable<Key extends string> = Record<Key, number | null> & { rank: number | null; hasResult?: boolean };

/**
 * A sorted copy, with ties left in the order given. In both orders, rows with no valid result follow
 * those with one, then come rows with no value in this column, and unranked rows are last.
 */
export function sortRows<Key extends string, Row extends Sortable<Key>>(
  rows: readonly Row[],
  by: Key,
  order: SortOrder,
): Row[] {
  const sign = order === "asc" ? 1 : -1;
  const lastIf = (test: (row: Row) => boolean, a: Row, b: Row) => Number(test(a)) - Number(test(b));
  const byValue = (a: Row, b: Row) => {
    // Scores a rounding error apart share a rank, and stay tied here.
    if (by === "score" && a.rank === b.rank) return 0;
    return sign * (a[by]! - b[by]!) || 0;
  };
  return [...rows].sort(
    (a, b) =>
      lastIf((row) => row.rank === null, a, b) ||
      lastIf((row) => !Number.isFinite(row[by]), a, b) ||
      lastIf((row) => row.hasResult === false, a, b) ||
      byValue(a, b),
  );
}
