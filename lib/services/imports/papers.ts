import { formatBytes } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { DIMENSIONS } from "@/lib/contracts/graders/review";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { meanOverall, type ImportedPaper } from "@/lib/contracts/papers";
import { slugOf } from "@/lib/contracts/slug";
import { groupBy } from "@/lib/formats/results/figures";
import { scrubPaper } from "@/lib/formats/results/scrub-paper";
import { TIE } from "@/lib/scoring";
import type { Context } from "../context";
import { importedPaperBytes } from "../papers/kept";
import { inBatches } from "./batches";
import { nameFittedRun, type FittedEntry } from "./fit";
import type { PlannedEntry } from "./plan";
import type { ImportTarget } from "./target";

const OUTSIDE_MEASURE = "manuscript-only";

/** Our own clients have scrubbed each paper and scored it from its reviews, but anyone can call the API. */
export async function vetPapers(entries: FittedEntry[]): Promise<void> {
  const withPapers = entries.flatMap((entry) =>
    entry.runs.flatMap((run) => (run.paper ? [{ entry, run, paper: run.paper }] : [])),
  );
  for await (const [one] of inBatches(withPapers, 1)) {
    const { entry, run, paper } = one!;
    const values = Object.values(run.results).flatMap((metrics) => Object.values(metrics));
    const mean = meanOverall(paper.reviews);
    const agrees =
      mean === null ? values.length === 0 : values.length === 1 && Math.abs(values[0]! - mean) <= TIE;
    if (!agrees) {
      throw new Refusal(
        "invalid",
        `${nameFittedRun(entry, run)} comes with a paper, so its one value must be the mean of the reviews' overall scores. They give ${mean ?? "none"}, and it has ${values.join(", ") || "none"}.`,
      );
    }
    run.paper = scrubPaper(paper);
  }
}

/** By the keys of a benchmark's panels. A reviewer goes by the first word of its name. */
export function measuresOf({ reviews, outsideReview }: ImportedPaper): Record<string, number> {
  const byReviewer = groupBy(reviews, ({ reviewer }) => slugOf(reviewer).split("-")[0]!);
  const means: [string, number | null][] = [
    [OUTSIDE_MEASURE, outsideReview?.overall ?? null],
    ...[...byReviewer].map(([word, own]): [string, number | null] => [`review-by-${word}`, meanOverall(own)]),
    ...DIMENSIONS.map((dimension): [string, number | null] => [
      dimension,
      meanOverall(reviews.map(({ dimensions }) => ({ overall: dimensions[dimension] ?? null }))),
    ]),
  ];
  return Object.fromEntries(means.filter((pair): pair is [string, number] => pair[1] !== null));
}

export const bytesOf = (paper: ImportedPaper) => Buffer.byteLength(JSON.stringify(paper));

/** Refuses more than a lab may keep, and says who will read these. */
export async function describePapers(ctx: Context, { lab, existing }: ImportTarget, entries: PlannedEntry[]) {
  const added = entries.flatMap(({ added, visibility }) =>
    added.flatMap(({ paper }) => (paper ? [{ bytes: bytesOf(paper), visibility }] : [])),
  );
  if (added.length === 0) return [];
  const held = existing ? await importedPaperBytes(ctx, lab.id, existing.id) : 0;
  const total = added.reduce((sum, { bytes }) => sum + bytes, held);
  if (total > IMPORT_LIMITS.labPaperBytes) {
    throw new Refusal(
      "too-large",
      `A lab may import ${formatBytes(IMPORT_LIMITS.labPaperBytes)} of papers and reviews to one benchmark, and these would make ${formatBytes(total)}.`,
    );
  }
  return [
    added.some(({ visibility }) => visibility === "public")
      ? "The papers' and reviews' texts are stored, and anyone can read those of a public entry."
      : "The papers' and reviews' texts are stored, and anyone can read them once their entry is published.",
  ];
}
