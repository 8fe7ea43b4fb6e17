import { formatDifference, formatScore } from "@/lib/boards/format";
import type { ImportReport } from "@/lib/contracts/api/imports";
import { isCounted } from "@/lib/contracts/status";
import { formatCount, quote } from "@/lib/formats/wording";
import type { Context } from "../context";
import type { ImportPlan } from "./plan";
import { computeRows } from "./rows";

const MAX_NAMED = 5;

export async function reportImport(ctx: Context, plan: ImportPlan): Promise<Omit<ImportReport, "id">> {
  const { benchmark, existing, lab, track } = plan.target;
  const { stat, interval, unit, rows } = await computeRows(ctx, plan);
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
    ...{ format: plan.format, lab, track, stat, interval, unit, entries },
    benchmark: { ...benchmark, ...benchmark.rules, isNew: !existing, tasks: benchmark.tasks.length },
    runs: { added: total("added"), existing: total("existing"), failed: total("failed") },
    notices: [
      ...(plan.addedRuns === 0 ? ["All of these runs were imported before, so nothing is added."] : []),
      ...plan.notices,
      ...warnings("unranked", unranked),
      ...warnings("whose runs give another total", disputed),
    ],
  };
}
