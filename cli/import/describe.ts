import { formatScore, modelBeside, NONE } from "@/lib/boards/format";
import { counted } from "@/lib/contracts/amounts";
import type { ImportReport } from "@/lib/contracts/api/imports";
import { formatBounds, levelName, statName } from "@/lib/exports/wording";
import { table } from "../terminal/table";

type Entry = ImportReport["entries"][number];

const TEXT_COLUMNS = ["Entry", "Model", "State"];

export function describeImport(report: ImportReport, dryRun: boolean): string[] {
  const { benchmark, lab, track, runs, entries, unit } = report;
  const claims = ({ row }: Entry) =>
    row.claims.map(
      ({ stat, claimed, computed }) =>
        `${stat} ${formatScore(claimed, unit)} (runs: ${formatScore(computed, unit)})`,
    );
  const columns = Object.entries<(entry: Entry) => string | number>({
    Entry: ({ name }) => name,
    Model: ({ name, model }) => modelBeside(name, model) ?? NONE,
    State: ({ isNew, visibility, row }) =>
      [isNew ? "new" : "existing", visibility === "private" && "private", row.people && "people"]
        .filter(Boolean)
        .join(", "),
    Added: ({ runs }) => runs.added,
    Skipped: ({ runs }) => runs.existing || NONE,
    Failed: ({ runs }) => runs.failed || NONE,
    Tasks: ({ tasksCovered }) => `${tasksCovered}/${benchmark.tasks}`,
    [statName(report)]: ({ row }) => (row.unranked ? "unranked" : formatScore(row.score, unit)),
    [`${levelName(report)} interval`]: ({ row }) => formatBounds(row, unit),
    ...(report.stat !== "mean" && { Mean: ({ row }: Entry) => formatScore(row.mean, unit) }),
    Claimed: (entry) => claims(entry).join(", ") || NONE,
  })
    .map(([title, cell]) => ({ title, cells: entries.map((entry) => String(cell(entry))) }))
    .filter(({ cells }) => cells.some((cell) => cell !== NONE));

  const floor = benchmark.floor === null ? "" : `, floor ${benchmark.floor}`;
  const created = `${dryRun ? "Would create" : "Created"} ${benchmark.name}: ${counted(benchmark.tasks, "task")}, normalization ${benchmark.normalization}${floor}, ranked by ${statName(report)}.`;
  const added = `${dryRun ? "Would add" : "Added"} ${runs.added ? counted(runs.added, "run") : "nothing"}`;
  const there = runs.existing > 0 ? `; ${counted(runs.existing, "run was", "runs were")} there already` : "";
  return [
    ...table(
      [columns.map(({ title }) => title), ...entries.map((_, at) => columns.map(({ cells }) => cells[at]!))],
      (column) => !TEXT_COLUMNS.includes(columns[column]!.title),
    ),
    "",
    ...(benchmark.isNew ? [created] : []),
    `${added} to ${benchmark.name}${track ? ` (${track.name})` : ""} for ${lab.name}${there}.`,
  ];
}
