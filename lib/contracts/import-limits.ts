import { formatCount } from "./amounts";

/** What one import may hold. */
export const IMPORT_LIMITS = {
  bodyBytes: 32 * 1024 * 1024,
  entries: 1000,
  tasks: 2500,
  runs: 100_000,
  values: 300_000,
  claims: 10_000,
  papers: 1000,
  tests: 300_000,
  referenceRows: 20_000,
  /** Entries × sub-tasks: a board has a cell for each, whether or not it was run. */
  cells: 250_000,
  /** Far above any real score, price or duration, and far below where sums would overflow. */
  value: 1e15,
  /** Over all of a lab's imports to one benchmark. */
  labEntries: 1000,
  labRuns: 300_000,
  labPaperBytes: 128 * 1024 * 1024,
} as const;

const NOUNS = {
  entries: "entries",
  runs: "runs",
  values: "values",
  claims: "claimed totals",
  papers: "papers",
  tests: "results of tests",
};

function listAt(holder: unknown, key: string): unknown[] {
  const value = (holder as Record<string, unknown> | null)?.[key];
  return Array.isArray(value) ? value : [];
}

/** Only counts, and takes anything, so that too much is refused before any of it is validated or sent. */
export function whyTooLarge(results: unknown): string | null {
  const entries = listAt(results, "entries");
  const counts = { entries: entries.length, runs: 0, values: 0, claims: 0, papers: 0, tests: 0 };
  for (const entry of entries) {
    const runs = listAt(entry, "runs");
    counts.runs += runs.length;
    counts.claims += listAt(entry, "claims").length;
    for (const run of runs) {
      counts.values += listAt(run, "values").length;
      counts.tests += listAt(run, "tests").length;
      if ((run as { paper?: unknown } | null)?.paper) counts.papers++;
    }
  }
  const over = (Object.keys(NOUNS) as (keyof typeof NOUNS)[]).find((key) => counts[key] > IMPORT_LIMITS[key]);
  return over
    ? `An import may hold ${formatCount(IMPORT_LIMITS[over])} ${NOUNS[over]}, and this has ${formatCount(counts[over])}. Import it in parts`
    : null;
}
