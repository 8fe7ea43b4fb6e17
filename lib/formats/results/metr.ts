import { counted, formatCount } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { ResultRun } from "@/lib/contracts/results";
import { fieldsOf, isFields, nameOf, numberOf, parseJson, type Fields } from "../json";
import { dayOf, groupBy, laterDay, MS_PER_HOUR, outcome, positive } from "./figures";
import type { EntryPart } from "./input";
import { checkRunCount } from "./limits";

/** METR has renamed the continuous score once. Pass or fail counts only where a row has nothing finer. */
const SCORE_FIELDS = ["score", "score_cont", "score_binarized"];

export interface MetrRow {
  /** Such as "line 12". */
  place: string;
  value: unknown;
}

export const isMetrRun = (value: unknown) => isFields(value) && "alias" in value && "task_id" in value;

export function* metrLines(text: string, path: string): Generator<MetrRow> {
  for (const [index, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    yield { place: `line ${formatCount(index + 1)}`, value: parseJson(line, path, index + 1) };
  }
}

export function readMetr(rows: Iterable<MetrRow>, path: string, notices: string[]): EntryPart[] {
  const attempts = [];
  for (const { place, value } of rows)
    checkRunCount(attempts.push(attemptOf(fieldsOf(value), `${path}, ${place}`)));

  const failed = attempts.filter(({ run }) => run.status === "failed").length;
  if (failed > 0) notices.push(`${path}: ${counted(failed, "run")} had no score and counted as failed.`);
  return [...groupBy(attempts, ({ name }) => name)].map(([name, group]) => {
    const [{ byPeople, alias, seconds }] = group;
    if (byPeople) {
      notices.push(
        `${path} has ${counted(group.length, "attempt")} by people, and does not say how many people.`,
      );
    }
    const entry = {
      name,
      // The `model` field holds METR's own abbreviations.
      model: byPeople ? null : alias,
      people: byPeople ? { n: null } : null,
      budget: seconds === null ? null : { hours: positive(seconds / 3600), usd: null, hardware: null },
      date: group.map(({ day }) => day).reduce(laterDay),
      claims: [],
      runs: group.map(({ run }) => run),
    };
    return { path, entry };
  });
}

function attemptOf(row: Fields, place: string) {
  const refuse = (fault: string) => new Refusal("invalid", `${place}: ${fault}. Correct or remove that run.`);
  const required = (field: string) => {
    const name = nameOf(row[field]);
    if (name === null) throw refuse(`a METR run needs "${field}"`);
    return name;
  };
  const alias = required("alias");
  const scoreField = SCORE_FIELDS.find((field) => field in row);
  if (!scoreField) throw refuse(`a METR run needs "score" or "score_cont"`);
  for (const field of [scoreField, "time_limit"]) {
    if (typeof (row[field] ?? 0) !== "number") throw refuse(`"${field}" must be a number or null`);
  }

  const seconds = positive(row.time_limit);
  const [started, completed] = [numberOf(row.started_at), numberOf(row.completed_at)];
  const run: ResultRun = {
    task: required("task_id"),
    run: required("run_id"),
    ...outcome(new Map([["score", numberOf(row[scoreField])]]), ["score"]),
    costUsd: positive(row.generation_cost) ?? positive(row.dollar_equivalent),
    hours: started === null || completed === null ? null : positive((completed - started) / MS_PER_HOUR),
  };
  return {
    name: seconds === null ? alias : `${alias} (${duration(seconds)})`,
    alias,
    seconds,
    byPeople: [alias, nameOf(row.model)].some((name) => name?.toLowerCase() === "human"),
    // People's attempts start at 0, and their end is only a duration.
    day: started && completed ? dayOf(new Date(completed).toJSON()) : null,
    run,
  };
}

function duration(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}
