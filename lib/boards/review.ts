import type { FailureRates } from "@/lib/contracts/api/integrity";
import { FAILURE_MODES } from "@/lib/contracts/failure-modes";
import type { RowReview, RunReview } from "@/lib/contracts/review";

interface ReviewedRun {
  results: object | null;
  review?: RunReview;
}

/** Null for an entry that no maintainer has looked at. A run with no result cannot raise a score, so it needs no audit. */
export function reviewOf(runs: readonly ReviewedRun[]): RowReview | null {
  if (!runs.some(({ review }) => review)) return null;
  const reviews = runs.flatMap(({ review }) => review ?? []);
  const withResult = runs.filter(({ results }) => results !== null);
  const auditedRuns = withResult.filter(({ review }) => review?.audited).length;
  const tagged = reviews.flatMap(({ failures }) => (failures ? [failures] : []));
  const counts = FAILURE_MODES.map(
    (mode) => [mode, tagged.filter((modes) => modes.includes(mode)).length] as const,
  );
  return {
    audited: auditedRuns > 0 && auditedRuns === withResult.length,
    runs: runs.length,
    withResult: withResult.length,
    auditedRuns,
    disqualified: reviews.filter(({ disqualified }) => disqualified).length,
    tagged: tagged.length,
    failures: Object.fromEntries(counts.filter(([, count]) => count !== 0)),
  };
}

export function failureRates(rows: readonly { review?: RowReview | null }[]): FailureRates {
  const read = rows.flatMap(({ review }) => (review?.tagged ? review : []));
  const tagged = read.reduce((sum, review) => sum + review.tagged, 0);
  const modes = FAILURE_MODES.map((mode) => {
    const runs = read.reduce((sum, { failures }) => sum + (failures[mode] ?? 0), 0);
    return { mode, runs, rate: tagged > 0 ? runs / tagged : null };
  });
  return { tagged, entries: read.length, modes };
}
