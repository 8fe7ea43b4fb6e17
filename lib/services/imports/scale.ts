import { counted } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { IMPORT_LIMITS } from "@/lib/contracts/import-limits";
import { OWN_SCORE, type About } from "@/lib/contracts/published";
import type { Metric, TaskSpec } from "@/lib/contracts/task";
import { quote } from "@/lib/formats/wording";
import { floorOf, mean, normalize, own, scaleProblems, TIE } from "@/lib/scoring";
import { nameFittedRun, type FittedEntry, type FittedRun } from "./fit";
import type { ImportTarget } from "./target";

const LARGEST = IMPORT_LIMITS.value;
const FAR_PAST_REFERENCE = 20;

const rangeOf = (about: About | null) =>
  about?.panels.find(({ measures, range }) => range && measures.some(({ key }) => key === OWN_SCORE))
    ?.range ?? (about?.unit === "percent" ? ([0, 1] as const) : null);

/** Refuses what would break the board or is plainly on another scale, and tells of what only may be. */
export function checkScale({ benchmark, existing }: ImportTarget, entries: readonly FittedEntry[]): string[] {
  const { normalization } = benchmark.rules;
  const floor = floorOf(benchmark.rules);
  const range = normalization === "none" ? rangeOf(benchmark.about) : null;
  const specs = new Map(benchmark.tasks.map(({ slug, spec }) => [slug, spec]));
  const seen = { values: 0, raised: 0, far: 0, fractions: 0, small: 0 };

  function whyOutOfRange(raw: number): string | null {
    if (!range || (raw >= range[0] - TIE && raw <= range[1] + TIE)) return null;
    const fix = range[1] === 1 && raw > 1 && raw <= 100 ? asFraction(raw) : "Put it on that scale";
    return `${benchmark.name} takes scores from ${range[0]} to ${range[1]}. ${fix}`;
  }

  function problemWith(raw: number, metric: Metric): string | null {
    if (Math.abs(raw) > LARGEST) return `A value may be at most ${LARGEST.toExponential()} in size`;
    // A secondary sub-task's metric may lack what normalizing needs.
    if (!metric.scored || scaleProblems(metric, normalization).length > 0) return null;
    const scaled = normalize(raw, metric, normalization);
    if (scaled === null || scaled > LARGEST) return "Against its reference, that is too large to be scored";
    if (scaled < 0 && floor === null)
      return `${benchmark.name} has no floor, so a failed run would beat it. Raise it to 0`;
    const outside = whyOutOfRange(raw);
    if (outside) return outside;
    const reference = normalization !== "none" && metric.direction === "higher" ? metric.reference : null;
    if (reference !== null && scaled > FAR_PAST_REFERENCE) {
      if (existing && reference <= 1 && raw > FAR_PAST_REFERENCE * reference && raw > 1 && raw <= 100)
        return `Its reference is ${reference}. ${asFraction(raw)}`;
      seen.far++;
    }
    seen.values++;
    if (floor !== null && scaled < floor - TIE) seen.raised++;
    if (reference !== null && reference > FAR_PAST_REFERENCE && raw > 0 && raw <= 1) seen.fractions++;
    if (range && range[1] > 1 && raw > 0 && raw < 1) seen.small++;
    return null;
  }

  for (const entry of entries) {
    for (const { score } of entry.claims) {
      const problem = whyOutOfRange(score);
      if (problem) throw new Refusal("invalid", `${quote(entry.name)} claims ${score}. ${problem}.`);
    }
    for (const run of entry.runs) {
      const refusal = (problem: string) => new Refusal("invalid", `${nameFittedRun(entry, run)} ${problem}.`);
      if (Math.max(run.costUsd ?? 0, run.hours ?? 0) > LARGEST)
        throw refusal(`has a cost or a time above ${LARGEST.toExponential()}. Correct it, or leave it out`);
      for (const [raw, metric] of valuesOf(run, specs.get(run.task)!)) {
        const problem = problemWith(raw, metric);
        if (problem) throw refusal(`has ${raw} for ${quote(metric.slug)}. ${problem}`);
      }
    }
  }
  return [
    seen.raised > 0 && `Below the board's floor, and so scored ${floor}: ${counted(seen.raised, "value")}.`,
    seen.far > 0 &&
      `More than ${FAR_PAST_REFERENCE} times as good as the reference: ${counted(seen.far, "value")}. Check the units.`,
    seen.fractions > seen.values / 2 &&
      "Most values are at most 1, and their references are far above that. If these are percentages, multiply them by 100.",
    seen.small > seen.values / 2 &&
      `Most values are below 1, and ${benchmark.name} takes scores up to ${range?.[1]}. Check that they are on its scale.`,
  ].filter((notice) => notice !== false);
}

const asFraction = (raw: number) =>
  `If these are percentages, divide them by 100: ${raw}% is ${Number((raw / 100).toPrecision(12))}`;

function* valuesOf(run: FittedRun, { subtasks }: TaskSpec): Generator<[number, Metric]> {
  for (const { slug, metrics } of subtasks) {
    const values = own(run.results, slug);
    if (!values) continue;
    for (const metric of metrics) {
      const parts = (metric.meanOf ?? [metric.slug]).map((part) => own(values, part));
      if (parts.every((part) => typeof part === "number")) yield [mean(parts), metric];
    }
  }
}
