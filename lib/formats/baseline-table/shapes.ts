import { readDirection, readPrimary } from "../table/choices";
import { isNotGiven } from "../table/numbers";
import { Sheet } from "../table/sheet";
import { quote, quoteAll } from "../wording";
import { bareFigure, TABLE, type BaselineHeader, type ColumnRole } from "./header";
import { arrowIn, type MetricFinder, type MetricPlace } from "./metrics";

export interface StatedMetric extends MetricPlace {
  line: number;
  /** Whether the table says which way is better. */
  directed: boolean;
}

export interface Read {
  stated: StatedMetric[];
  notices: string[];
}

const KIND = "A table of baselines";

const sheetOf = (text: string, columns: string[], name: string, numeric: [string, ...string[]]) =>
  new Sheet<string[]>(new TextEncoder().encode(text), TABLE, {
    ...{ kind: KIND, columns, numeric },
    required: [name, numeric[0]],
  });

function figureIn(sheet: Sheet<string[]>, cell: string, what: string, line: number): number | null {
  const value = sheet.number(cell, what, line);
  if (value === null && /\d/.test(cell)) throw sheet.bad(line, `the ${what} ${quote(cell)} is too large.`);
  return value;
}

/** A row for each metric. An empty cell leaves its value as it is. */
export function readByMetric(
  text: string,
  { columns }: BaselineHeader & { kind: "by-metric" },
  metrics: MetricFinder,
): Read {
  const given = Object.values(columns).filter((name) => name !== undefined);
  const figures = [columns.baseline, columns.reference].filter((name) => name !== undefined);
  const sheet = sheetOf(text, given, (columns.metric ?? columns.subtask)!, figures as [string]);
  const stated: StatedMetric[] = [];
  let subtaskAbove = "";

  sheet.eachRow((cells, line) => {
    const cell = (role: ColumnRole) => cells[given.indexOf(columns[role] ?? "")] ?? "";
    // A merged cell is copied with its text in the first row only.
    subtaskAbove = cell("subtask") || subtaskAbove;
    const { subtask, metric } = metrics.place(subtaskAbove, cell("metric"), line);
    const direction =
      readDirection(sheet, cell("direction"), line) ?? arrowIn(cell("metric") || cell("subtask"));
    metric.direction = direction ?? metric.direction;
    metric.title = cell("title") || metric.title;
    subtask.primary = readPrimary(sheet, cell("primary"), line) ?? subtask.primary;
    for (const role of ["baseline", "reference"] as const)
      metric[role] = figureIn(sheet, bareFigure(cell(role)), role, line) ?? metric[role];
    stated.push({ subtask, metric, line, directed: direction !== null });
  });
  return { stated, notices: sheet.notices() };
}

interface Method {
  name: string;
  cells: string[];
  line: number;
  isReference: boolean;
}

const REFERENCE =
  /^(reference|humans?|sota|state.of.the.art)($|[\s(:,])|\bours\b|\((reference|human|sota)\)/i;

const SUMMARY = /^(total|sum|average|avg\.?|Δ.*|gain|improvement)$/i;

function placeOf(column: string, metrics: MetricFinder, line: number): MetricPlace {
  const [, subtask = "", metric = column] = /^(.+?)(?: \/ |: )(.+)$/.exec(column) ?? [];
  return metrics.matching(column).length === 1
    ? metrics.place("", column, line)
    : metrics.place(subtask, metric, line);
}

/** A row for each method. A metric's baseline is the strongest of those that are not marked as the reference. */
export function readByMethod(
  text: string,
  header: BaselineHeader & { kind: "by-method" },
  metrics: MetricFinder,
): Read {
  const sheet = sheetOf(text, [header.method, ...header.metrics], header.method, header.metrics);
  const methods: Method[] = [];
  const summaries: string[] = [];
  sheet.eachRow(([name = "", ...cells], line) => {
    if (name === "") throw sheet.bad(line, "it names no method.");
    if (SUMMARY.test(name)) return void summaries.push(name);
    // Such rows are of different data sets or metrics, and the strongest of them all would be no one's baseline.
    const twin = methods.find((method) => method.name === name);
    if (twin)
      throw sheet.bad(
        line,
        `${quote(name)} has a row on line ${twin.line} too. Give each method one row, and each data set its own column.`,
      );
    methods.push({ name, cells: cells.map(bareFigure), line, isReference: REFERENCE.test(name) });
  });
  const stated: StatedMetric[] = [];
  const wordy: string[] = [];
  const notices = sheet.notices();
  if (summaries.length > 0) notices.push(`Left out, as sums of other rows: ${quoteAll(summaries)}.`);

  header.metrics.forEach((column, index) => {
    const filled = methods.filter(({ cells }) => cells[index] !== "" && !isNotGiven(cells[index]!));
    if (!filled.some(({ cells }) => /^[^\p{L}]*\d/u.test(cells[index]!))) return void wordy.push(column);
    const { line } = filled[0]!;
    const { subtask, metric } = placeOf(column, metrics, line);
    metric.direction = arrowIn(column) ?? metric.direction;
    const sign = metric.direction === "higher" ? 1 : -1;
    const ranked = filled
      .flatMap((method) => {
        const value = figureIn(sheet, method.cells[index]!, `${quote(column)} value`, method.line);
        return value === null ? [] : { ...method, value };
      })
      .sort((a, b) => sign * (b.value - a.value));
    const baseline = ranked.find((method) => !method.isReference);
    const reference = ranked.find((method) => method.isReference);
    metric.baseline = baseline?.value ?? metric.baseline;
    metric.reference = reference?.value ?? metric.reference;
    const sources = [
      ...(baseline ? [`the baseline is ${quote(baseline.name)}`] : []),
      ...(reference ? [`the reference is ${quote(reference.name)}`] : []),
    ];
    notices.push(`Under ${quote(column)}, ${sources.join(" and ")}.`);
    stated.push({ subtask, metric, line, directed: arrowIn(column) !== null });
  });

  if (wordy.length > 0) notices.push(`Left out, with no numbers: ${quoteAll(wordy)}.`);
  if (!methods.some((method) => method.isReference))
    notices.push(
      'No row is the reference, so each counts as a baseline. To mark one, add "(reference)" to its name.',
    );
  return { stated, notices };
}
