import { runKey, type CatalogEntry } from "@/lib/contracts/catalog";
import { Refusal } from "@/lib/contracts/errors";
import { OUTSIDE_STATUSES } from "@/lib/contracts/results";
import { mean } from "@/lib/scoring";
import { Sheet } from "../table/sheet";
import { quote } from "../wording";
import type { WrittenEntries } from "./entries";
import { Known } from "./known";
import type { DescribedTask } from "./tasks";

const KEYS = ["entry", "task", "run", "status"];
const STATUSES = new Known("status", OUTSIDE_STATUSES);

/** Gives each entry its rows of runs.csv, which holds one raw value a run and the run's measures. */
export function addRuns(
  bytes: Uint8Array,
  fileName: string,
  { entries, scoreColumns }: WrittenEntries,
  tasks: readonly DescribedTask[],
  measures: Known,
): void {
  const numeric = [...new Set([...scoreColumns, ...measures.names])] as [string, ...string[]];
  const layout = {
    kind: "It",
    columns: [...KEYS, ...numeric],
    required: [...KEYS, ...scoreColumns],
    numeric,
  };
  const sheet = new Sheet(bytes, fileName, layout);
  const aboutEncoding = sheet.notices().length;
  const runNames = sheet.names("run");
  const scored = new Map(tasks.map((task) => [task.slug, scoredMetrics(task)]));
  const known = [new Known("entry", entries.keys()), new Known("task", scored.keys())] as const;

  sheet.eachRow(([slug = "", task = "", name = "", written = "", ...cells], line) => {
    const unknown = known[0].problem(slug) ?? known[1].problem(task) ?? STATUSES.problem(written);
    if (unknown) throw sheet.bad(line, `${unknown}.`);
    const entry: CatalogEntry = entries.get(slug)!;
    const status = OUTSIDE_STATUSES.find((status) => status === written)!;
    const key = runNames.required(name, line);
    const [place, ...others] = scored.get(task)!;
    if (!place || others.length > 0)
      throw sheet.bad(line, `${quote(task)} is not scored on one metric, so a row cannot hold its run.`);
    if (entry.outside.reported)
      throw sheet.bad(line, `${quote(slug)} has aggregates in place of runs. Give it one or the other.`);
    if (Object.hasOwn(entry.runs, runKey({ task, key })))
      throw sheet.bad(line, `${quote(slug)} already has a run ${quote(key)} on ${quote(task)}.`);

    const values = new Map<string, number>();
    numeric.forEach((column, at) => {
      const value = sheet.number(cells[at]!, column, line);
      if (value !== null) values.set(column, value);
    });
    const lacking = scoreColumns.find((column) => !values.has(column));
    if (status === "graded" && lacking)
      throw sheet.bad(line, `a graded run needs a number under ${quote(lacking)}.`);
    const measured = [...values].filter(([column]) => measures.names.has(column));
    const value = () => mean(scoreColumns.map((column) => values.get(column)!));
    entry.runs[runKey({ task, key })] = {
      ...{ task, key, status, costUsd: null, hours: null },
      results: status === "graded" ? { [place.subtask]: { [place.metric]: value() } } : {},
      measures: measured.length > 0 ? Object.fromEntries(measured) : null,
    };
  });

  // What an import would pass over with a notice is a slip here, such as a mistyped measure.
  const notice = sheet.notices()[aboutEncoding];
  if (notice) throw new Refusal("invalid", notice.replace("ignored the", "it has the unknown"));
}

const scoredMetrics = ({ spec }: DescribedTask) =>
  spec.subtasks.flatMap(({ slug: subtask, metrics }) =>
    metrics.flatMap(({ slug: metric, scored }) => (scored ? [{ subtask, metric }] : [])),
  );
