const SHORTEST_MS = 100;
const LONGEST_MS = 60_000;

interface Check {
  /** How long the last one took. */
  costMs: number;
  /** How long the job has run. */
  ageMs: number;
  /** How soon, at the fastest, the job could reach the limit that is checked. */
  safeMs: number;
}

/**
 * The wait between two samples. A check takes at most a fifth of the runner's time, however many files or processes
 * there are, and a hundredth once a job has run for a while and is far from its limit.
 */
export const restAfter = ({ costMs, ageMs, safeMs }: Check) =>
  Math.max(SHORTEST_MS, 4 * costMs, Math.min(99 * costMs, ageMs / 10, safeMs, LONGEST_MS));
