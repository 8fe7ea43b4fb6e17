import { buildBoard } from "@/lib/boards/build";
import { formatDifference, formatScore } from "@/lib/boards/format";
import type { BoardEntry } from "@/lib/contracts/api/boards";
import type { ImportReport } from "@/lib/contracts/api/imports";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";
import { NOTHING_PUBLISHED } from "@/lib/contracts/published";
import { isCounted } from "@/lib/contracts/status";
import { formatCount, quote } from "@/lib/formats/wording";
import { LEVEL } from "@/lib/scoring";
import { inBatches } from "./batches";
import type { Plan, PlannedEntry } from "./plan";

const CELLS_A_BATCH = 1000;
const MAX_NAMED = 5;

export async function reportImport(plan: Plan): Promise<Omit<ImportReport, "id">> {
  const { benchmark, existing, lab, track } = plan.target;
  const rows = await computeRows(plan);
  const entries = plan.entries.map(({ id, given, stored, added, visibility }) => {
    const row = rows.get(id)!;
    const failed = given.runs.filter(({ status }) => status !== "graded" && isCounted(status)).length;
    return {
      ...{ id, name: given.name, model: given.model, isNew: !stored, visibility, row },
      runs: { added: added.length, existing: given.runs.length - added.length, failed },
      tasksCovered: row.tasks.filter(({ runScores }) => runScores.length > 0).length,
    };
  });
  const total = (key: keyof ImportReport["runs"]) => entries.reduce((sum, { runs }) => sum + runs[key], 0);
  const unit = (benchmark.about ?? NOTHING_PUBLISHED).unit;

  const warnings = (what: string, sentences: string[]) => [
    ...sentences.slice(0, MAX_NAMED),
    ...(sentences.length > MAX_NAMED
      ? [`And ${formatCount(sentences.length - MAX_NAMED)} more ${what}.`]
      : []),
  ];
  const unranked = entries.flatMap(({ name, row }) =>
    row.unranked === null ? [] : [`${quote(name)} is unranked. ${row.unranked}`],
  );
  const disputed = entries.flatMap(({ name, row }) =>
    row.claims
      .filter(({ differs }) => differs)
      .map(
        ({ stat, claimed, computed, difference }) =>
          `${quote(name)} claims ${formatScore(claimed, unit)} (${stat}), and its runs give ${formatScore(computed, unit)}: a difference of ${formatDifference(difference, unit)}. The runs are what counts.`,
      ),
  );
  return {
    ...{ format: plan.format, lab, track, unit, entries },
    benchmark: { ...benchmark, ...benchmark.rules, isNew: !existing, tasks: benchmark.tasks.length },
    stat: benchmark.defaultStat,
    interval: { method: "expanded", level: LEVEL, unit: "tasks" },
    runs: { added: total("added"), existing: total("existing"), failed: total("failed") },
    notices: [
      ...(plan.addedRuns === 0 ? ["All of these runs were imported before, so nothing is added."] : []),
      ...plan.notices,
      ...warnings("unranked", unranked),
      ...warnings("whose runs give another total", disputed),
    ],
  };
}

/** A row's figures owe nothing to the other rows, so these are computed a few at a time, and have no ranks. */
async function computeRows({ target: { benchmark }, entries }: Plan): Promise<Map<string, BoardEntry>> {
  const { slug, name, rules, tracks, about } = benchmark;
  const pinned = new Set(benchmark.tasks.map((task) => task.slug));
  const frame: Omit<BoardData, "entries"> = {
    ...{ benchmark: { slug, name, edition: 1 }, rules, tracks, about: about ?? NOTHING_PUBLISHED },
    tasks: benchmark.tasks.map(({ slug, spec }) => ({ ...spec, slug })),
  };
  const dataOf = ({ id, given, stored, added, outside }: PlannedEntry): DataEntry => ({
    ...{ id, name: given.name, model: given.model, outside, provenance: "self-reported" },
    ...{ lab: null, track: null, sandboxed: false, updatedAt: null, pending: null },
    runs: [...(stored?.runs ?? []), ...added]
      .filter(({ task, status }) => pinned.has(task) && isCounted(status))
      .map(({ task, status, results }) => ({ task, results: status === "graded" ? results : null })),
  });

  const rows = new Map<string, BoardEntry>();
  for await (const batch of inBatches(entries, Math.ceil(CELLS_A_BATCH / pinned.size))) {
    const settings = { stat: benchmark.defaultStat, interval: "expanded", track: null } as const;
    for (const row of buildBoard({ ...frame, entries: batch.map(dataOf) }, settings).entries)
      rows.set(row.id, row);
  }
  return rows;
}
