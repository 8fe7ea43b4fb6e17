import type { Board, BoardEntry } from "@/lib/contracts/api/boards";
import type { BoardData, DataEntry } from "@/lib/contracts/board-data";
import { UNKNOWN_BUDGET } from "@/lib/contracts/constants";
import {
  computeBoard,
  LEVEL,
  mean,
  rankRows,
  Summariser,
  type BoardRow,
  type FloorRisk,
  type View,
} from "@/lib/scoring";
import { checkClaims } from "./claims";
import { cutoffOf } from "./cutoff";
import { gradingOf } from "./grading";
import { describeLines, placeHumanResults } from "./lines";
import { reportedRow } from "./reported";
import { categoriesOf, categoryFigures, measureFigures } from "./side-figures";

export interface BoardSettings extends View {
  /** Null for all tracks. */
  track: string | null;
}

/** The one way from stored results to a board: the portal, `assay score` and `assay verify` all take it. */
export function buildBoard(
  data: BoardData,
  { track, ...view }: BoardSettings,
  floorRisks?: Map<string, FloorRisk>,
): Board {
  const onTrack = (each: { track: string | null }) => track === null || each.track === track;
  const summariser = new Summariser(view);
  const entries = new Map<string, Omit<DataEntry, "runs"> & ReturnType<typeof sideFigures>>();
  const grading = gradingOf(data);
  const sideFigures = (entry: DataEntry) => ({
    costUsd: entry.outside?.reported?.costUsd ?? perRun(entry, "costUsd"),
    hours: entry.outside?.reported?.hours ?? perRun(entry, "hours"),
    measures: measureFigures(entry, data, summariser),
    grading: grading(entry),
  });
  // An entry's runs may be made on demand, so they are asked for once and not kept.
  function* eachEntry() {
    for (const entry of data.entries.filter(onTrack)) {
      const { runs, ...rest } = entry;
      entries.set(entry.id, { ...rest, ...sideFigures({ ...rest, runs }) });
      yield { id: entry.id, name: entry.name, runs };
    }
  }
  const computed = computeBoard({
    ...view,
    tasks: data.tasks,
    rules: data.rules,
    entries: eachEntry(),
    floorRisks,
  });
  const tasks = computed.tasks.map((marks, index) => {
    const { title, category, judges = [], trustsLogs = false } = data.tasks[index]!;
    return { ...marks, title, category, judges, trustsLogs };
  });
  const categories = categoriesOf(tasks);

  const describe = (row: BoardRow): BoardEntry => {
    const entry = entries.get(row.id)!;
    const { lab, model, track, provenance, sandboxed, pending, outside } = entry;
    const figures = outside?.reported
      ? reportedRow(row, outside.reported, { tasks, categories, rules: data.rules, summariser })
      : { ...row, aggregates: null, categories: categoryFigures(row.tasks, categories, summariser) };
    return {
      ...figures,
      ...{ lab, model, track, provenance, sandboxed, pending },
      ...entry.grading,
      ledger: entry.ledger ?? null,
      cutoff: cutoffOf(data.tasks, entry),
      costUsd: entry.costUsd,
      hours: entry.hours,
      budget: outside?.budget ?? data.tracks.find(({ slug }) => slug === track)?.budget ?? UNKNOWN_BUDGET,
      date: outside?.date ?? entry.updatedAt?.slice(0, 10) ?? null,
      people: outside?.people ? { n: outside.people.n } : null,
      source: outside?.source ?? null,
      notes: outside?.notes ?? [],
      claims: checkClaims(outside, figures),
      measures: entry.measures,
    };
  };

  const rows = rankRows(computed.entries.map(describe));
  const humanResults = placeHumanResults(data, view.stat);
  const vouched = rows.filter((row) => entries.get(row.id)!.outside?.people?.vouched);
  const withdrawn = data.withdrawn?.filter(onTrack) ?? [];
  return {
    benchmark: data.benchmark,
    stat: view.stat,
    track,
    interval: { method: view.interval, level: LEVEL, unit: view.interval === "runs" ? "runs" : "tasks" },
    unit: data.about.unit,
    tasks,
    baselines: describeLines(data, computed, humanResults, vouched),
    humanResults,
    ...(withdrawn.length > 0 && { withdrawn }),
    entries: rows,
  };
}

function perRun({ runs }: DataEntry, field: "costUsd" | "hours"): number | null {
  const known = runs.length > 0 && runs.every((run) => run[field] !== undefined);
  return known ? mean(runs.map((run) => run[field]!)) : null;
}
