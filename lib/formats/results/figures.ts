import { Refusal } from "@/lib/contracts/errors";
import type { ResultRun } from "@/lib/contracts/results";
import { fieldsOf, nameOf, numberOf } from "../json";
import { quoteAll } from "../wording";
import { fingerprint, withoutSecrets } from "./secrets";

export const MS_PER_HOUR = 3_600_000;

/** Secrets go first, as quoting may cut a long name in the middle of one. */
export const quoteNames = (names: Iterable<string>) => {
  const all = [...names];
  return quoteAll(all.slice(0, 5).map(withoutSecrets), all.length);
};

/** These tools write 0 for a limit that is not set and for a model whose price they do not know. */
export function positive(value: unknown): number | null {
  const number = numberOf(value);
  return number !== null && number > 0 ? number : null;
}

/** Null unless every part is known. */
export function total(parts: (number | null)[]): number | null {
  if (parts.length === 0 || parts.includes(null)) return null;
  return numberOf(parts.reduce<number>((sum, part) => sum + (part ?? 0), 0));
}

/** The day as written, so that a time with no zone gives the same day on every machine. */
export function dayOf(time: unknown): string | null {
  const day = typeof time === "string" ? /^\d{4}-\d\d-\d\d/.exec(time)?.[0] : undefined;
  return day && new Date(day).toJSON()?.startsWith(day) ? day : null;
}

export const laterDay = (a: string | null, b: string | null) => (a === null || (b !== null && b > a) ? b : a);

/** These differ between runs of one agent without making it another. */
const INCIDENTAL = /seed|timeout|connections|retries|cache|key|url|api_base/i;

/** Tells one choice of settings from another, and keeps nothing of them. */
export function settingsOf(...groups: unknown[]): string {
  const plain = (group: unknown) =>
    Object.entries(fieldsOf(group)).filter(
      ([name, value]) => typeof value !== "object" && !INCIDENTAL.test(name),
    );
  return fingerprint(JSON.stringify(groups.map((group) => plain(group).sort())));
}

/** A run's named scores. One that stands alone loses its name, so that it fits any task with one metric. */
export function outcome(
  scores: ReadonlyMap<string, number | null>,
  names: readonly string[],
): Pick<ResultRun, "status" | "values"> {
  const values = names.map((name) => ({
    subtask: null,
    metric: names.length === 1 ? null : name,
    value: scores.get(name) ?? null,
  }));
  return values.some(({ value }) => value !== null)
    ? { status: "graded", values }
    : { status: "failed", values: [] };
}

export const requiredNames =
  (path: string, kind: string, tool: string) => (value: unknown, field: string) => {
    const name = nameOf(value);
    if (name !== null) return name;
    throw new Refusal("invalid", `${path}: ${kind} needs "${field}". Give the file as ${tool} wrote it.`);
  };

export const noSuchMetric = (path: string, metric: string, known: Iterable<string>) =>
  new Refusal("invalid", `${path} has no score named ${quoteNames([metric])}. It has ${quoteNames(known)}.`);

export function groupBy<Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => string,
): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
