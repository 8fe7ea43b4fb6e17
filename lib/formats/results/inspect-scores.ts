import type { ResultEntry } from "@/lib/contracts/results";
import { fieldsOf, isFields, listOf, nameOf, numberOf, type Fields } from "../json";
import { noSuchMetric, positive, quoteNames, total } from "./figures";
import type { Log, InspectSample } from "./inspect-files";

const GRADES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const ANSWERS = new Map(Object.entries({ yes: 1, true: 1, no: 0, false: 0 }));

/** Inspect's own table of values. What it cannot convert it counts as 0; here that is no valid result. */
function toNumber(value: unknown): number | null {
  if (typeof value === "boolean") return Number(value);
  if (typeof value !== "string") return numberOf(value);
  const written = /^[\d\s.e+-]+$/i.test(value) && value.trim() ? numberOf(Number(value)) : null;
  return GRADES.get(value) ?? ANSWERS.get(value.toLowerCase()) ?? written;
}

/** A scorer's plain value goes by the scorer's name, and each part of a dictionary by its key. */
export function scoresOf(sample: InspectSample, scorer: string): Map<string, number | null> {
  const value = sample.scores.get(scorer);
  const named = isFields(value) ? Object.entries(value) : [[scorer, value] as const];
  return new Map(named.map(([name, part]) => [name, toNumber(part)]));
}

export interface Scoring {
  scorer: string;
  names: string[];
}

/** The scorer that Inspect itself puts first, unless another is asked for. Null if nothing gave a number. */
export function chooseScoring(log: Log, metric: string | undefined, notices: string[]): Scoring | null {
  const inOrder = new Set([
    ...[fieldsOf(log.results.headline), ...statedScores(log)].flatMap(({ scorer }) => nameOf(scorer) ?? []),
    ...log.samples.flatMap(({ scores }) => [...scores.keys()]),
  ]);
  const all = [...inOrder]
    .map((scorer) => ({ scorer, names: namesWithNumbers(log, scorer) }))
    .filter(({ names }) => names.length > 0);
  const [first, ...others] = all;
  if (!first) return null;
  if (metric !== undefined) {
    const choices = all.flatMap(({ scorer, names }): [string, Scoring][] => [
      [scorer, { scorer, names }],
      ...names.map((name): [string, Scoring] => [name, { scorer, names: [name] }]),
    ]);
    const chosen = choices.find(([name]) => name === metric);
    if (!chosen) throw noSuchMetric(log.path, metric, new Set(choices.map(([name]) => name)));
    return chosen[1];
  }
  if (others.length > 0) {
    const leftOut = quoteNames(others.map(({ scorer }) => scorer));
    notices.push(
      `The score is from the log's main scorer, ${quoteNames([first.scorer])}. Left out: ${leftOut}.`,
    );
  }
  if (first.names.length > 1)
    notices.push(`The scores ${quoteNames(first.names)} were each read as a metric.`);
  return first;
}

function namesWithNumbers({ samples }: Log, scorer: string): string[] {
  const scores = samples.flatMap((sample) => [...scoresOf(sample, scorer)]);
  return [...new Set(scores.filter(([, value]) => value !== null).map(([name]) => name))].sort();
}

function statedScores({ results }: Log): Fields[] {
  const name = fieldsOf(results.scorer).name;
  return name ? [{ name, scorer: name, metrics: results.metrics }] : listOf(results.scores).map(fieldsOf);
}

/** The header's figures, under our names for its reducers. A median or a mode of epochs has none. */
export function claimsOf(log: Log, { scorer, names }: Scoring): ResultEntry["claims"] {
  const stated = new Map<string, Map<unknown, number | null>>();
  for (const score of statedScores(log).filter((score) => (score.scorer ?? score.name) === scorer)) {
    const stat = statOf(nameOf(score.reducer ?? listOf(log.config.epochs_reducer)[0]) ?? "mean", log);
    const { accuracy, mean } = fieldsOf(score.metrics);
    const value = toNumber(fieldsOf(accuracy ?? mean).value);
    if (stat && value !== null)
      stated.set(stat, (stated.get(stat) ?? new Map<unknown, number>()).set(score.name, value));
  }
  return [...stated].slice(0, 10).flatMap(([stat, byName]) => {
    const sum = total(names.map((name) => byName.get(name) ?? null));
    return sum === null ? [] : [{ stat, score: sum / names.length, precision: 0 }];
  });
}

function statOf(reducer: string, { config }: Log): string | null {
  const epochs = positive(config.epochs) ?? 1;
  if (reducer === "mean" || (epochs === 1 && ["max", "median", "mode"].includes(reducer))) return "mean";
  const k = reducer === "max" ? String(epochs) : /^pass_at_(\d+)$/.exec(reducer)?.[1];
  return k && /^[1-9]\d?$/.test(k) ? `best@${k}` : null;
}
