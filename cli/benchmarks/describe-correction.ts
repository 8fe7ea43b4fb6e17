import { formatCount } from "@/lib/contracts/amounts";
import type { CorrectionSummary, CorrectionView, Move, Preview } from "@/lib/contracts/api/corrections";
import { statName } from "@/lib/exports/wording";
import { table } from "../terminal/table";

const COMMAND = "assay benchmark correction";

const HEADLINES: Record<CorrectionView["status"], string> = {
  estimated: "waits for its regrade to be started",
  regrading: "is being regraded",
  blocked: "is blocked by a regrade that is held",
  ready: "is ready to be applied",
  outdated: "is outdated",
  applied: "is applied",
  discarded: "is discarded",
};

const RUNS: [keyof Preview["runs"], string][] = [
  ["rescored", "keep their raw values"],
  ["regraded", "regraded"],
  ["rerun", "run again"],
  ["awaitingLabs", "of those wait for their lab"],
  ["dropped", "dropped"],
  ["inFlight", "not ended yet"],
];

function changeLines({ changes, rules }: CorrectionSummary): string[] {
  const inWords = ({ normalization, floor }: NonNullable<typeof rules>["after"]) =>
    floor === null ? normalization : `${normalization} with the floor ${floor}`;
  return [
    ...changes.flatMap(({ task, kind, least, reasons }) => [
      `${task}: ${kind}${kind === least ? "" : `, where a ${least} would do`}`,
      ...reasons.map((reason) => `  ${reason}`),
    ]),
    ...(rules ? [`Scoring: ${inWords(rules.before)} → ${inWords(rules.after)}`] : []),
  ];
}

function estimate({ expected, most }: Preview["gpuHours"], unit: (amount: number) => string): string {
  if (most === 0) return "none";
  return `${expected === null ? "" : `about ${unit(expected)}, `}at most ${unit(most)}`;
}

function moveTable(moves: Move[], stat: string): string[] {
  const rank = ({ rank }: Move["after"]) => String(rank ?? "–");
  const score = ({ score }: Move["after"]) => score?.toFixed(3) ?? "unranked";
  return table([
    ["Rank", "Entry", "Lab", statName({ stat })],
    ...moves.map(({ entry, lab, listed, before, after }) => [
      listed ? `${rank(before)} → ${rank(after)}` : "not listed",
      entry,
      lab?.name ?? "",
      `${score(before)} → ${score(after)}`,
    ]),
  ]);
}

function previewLines(preview: Preview, url: string): string[] {
  const { runs, regrade, moves } = preview;
  const counts = RUNS.filter(([key]) => runs[key] > 0).map(
    ([key, words]) => `${formatCount(runs[key])} ${words}`,
  );
  return [
    "",
    ...table([
      ["Runs", counts.join(", ") || "none is graded or run again"],
      ["GPU time", estimate(preview.gpuHours, (hours) => `${Number(hours.toPrecision(3))} h`)],
      ["Judging", estimate(preview.judgingUsd, (usd) => `$${usd.toFixed(2)}`)],
      ...(regrade.total > 0
        ? [["Regraded", `${formatCount(regrade.done)} of ${formatCount(regrade.total)}`]]
        : []),
      ...regrade.held.map(({ task, trial }) => ["Held", `${task}: ${url}/runs/${trial}`]),
    ]),
    ...(moves?.length ? ["", ...moveTable(moves, preview.stat)] : []),
    ...(preview.notices.length > 0 ? ["", ...preview.notices] : []),
  ];
}

function nextStep(
  { id, status, preview, obstacle, benchmark, edition }: CorrectionView,
  url: string,
): string[] {
  const steps: Record<typeof status, string[]> = {
    estimated: [`To start it: ${COMMAND} regrade ${id} --wait`],
    regrading: [`To see the ranks once it has ended: ${COMMAND} show ${id} --wait`],
    blocked: [`Release the held runs, or mend the grader and: ${COMMAND} discard ${id}`],
    ready: [`To apply it: ${COMMAND} apply ${id} --preview ${preview?.token} --note "What changed, and why"`],
    outdated: [`${obstacle} Propose it again, and: ${COMMAND} discard ${id}`],
    applied: [`It is edition ${edition}: ${url}/benchmarks/${benchmark.slug}/changes`],
    discarded: ["The board is as it was."],
  };
  return steps[status];
}

export function describeCorrection(view: CorrectionView, url: string): string[] {
  return [
    `The correction of ${view.benchmark.name} ${HEADLINES[view.status]}: ${url}/maintainers/corrections/${view.id}`,
    "",
    ...changeLines(view),
    ...(view.preview ? previewLines(view.preview, url) : []),
    "",
    ...nextStep(view, url),
  ];
}

export function correctionTable(items: CorrectionSummary[]): string[] {
  if (items.length === 0)
    return ["There is no such correction. To propose one: assay benchmark push DIR --propose"];
  const what = ({ changes, rules }: CorrectionSummary) => {
    const all = [
      ...changes.map(({ task, kind }) => `${task} (${kind})`),
      ...(rules ? ["scoring rules"] : []),
    ];
    return all.slice(0, 3).join(", ") + (all.length > 3 ? `, and ${all.length - 3} more` : "");
  };
  return table([
    ["Id", "Benchmark", "State", "Proposed", "Changes"],
    ...items.map((one) => [one.id, one.benchmark.slug, one.state, one.createdAt.slice(0, 10), what(one)]),
  ]);
}
