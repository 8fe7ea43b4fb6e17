import { compile, JSONPathError, type JSONValue } from "json-p3";
import { Refusal } from "@/lib/contracts/errors";
import type { ReportGrader, ReportValue } from "@/lib/contracts/graders/report";
import type { TaskSpec } from "@/lib/contracts/task";
import type { RawResults } from "@/lib/scoring/types";
import { isFields, parseJson } from "./json";
import { decodeText } from "./text";
import { formatBytes, printable, quote, quoteAll } from "./wording";

export const REPORT = "report.json";
export const MAX_REPORT_BYTES = 16 * 1024 * 1024;
/** Over all its paths. An agent can fill a report with millions, and the search holds up the whole runner. */
export const MAX_FOUND = 250_000;

export type Mapping = Pick<ReportGrader, "values" | "no_result">;
type Found = Extract<ReportValue, { path: string }>;

const refuse = (message: string) => new Refusal("invalid", message);

/** Each metric's rule, by SUBTASK.METRIC. */
function rulesOf({ values }: Mapping) {
  return new Map<string, Exclude<ReportValue, string>>(
    Object.entries(values).flatMap(([subtask, metrics]) =>
      Object.entries(metrics).map(([metric, value]) => {
        const rule = typeof value === "string" ? { path: value } : value;
        return [`${subtask}.${metric}`, rule] as const;
      }),
    ),
  );
}

/** Why a mapping does not give exactly the metrics that a task measures, or null. */
export function mappingProblem(mapping: Mapping, subtasks: TaskSpec["subtasks"]): string | null {
  const rules = rulesOf(mapping);
  const measured = new Set(
    subtasks.flatMap(({ slug, metrics }) =>
      metrics.filter(({ meanOf }) => !meanOf).map((metric) => `${slug}.${metric.slug}`),
    ),
  );
  const stray = [...rules.keys()].filter((name) => !measured.has(name));
  if (stray.length > 0) return `grader.values has ${quoteAll(stray)}, which no sub-task measures.`;
  const unmapped = [...measured].filter((name) => !rules.has(name));
  if (unmapped.length > 0) return `grader.values does not say where ${REPORT} holds ${quoteAll(unmapped)}.`;

  for (const [name, rule] of rules) {
    if ("mean" in rule) {
      const part = rule.mean.find((part) => !("path" in (rules.get(part) ?? {})));
      if (part)
        return `grader.values.${name} is a mean over ${quote(part)}. Each part must be the SUBTASK.METRIC of a metric with a path.`;
      continue;
    }
    try {
      compile(rule.path);
    } catch (error) {
      if (!(error instanceof JSONPathError)) throw error;
      return `grader.values.${name} is not a JSONPath such as "$.scores.test": ${printable(error.message)}.`;
    }
  }
  return null;
}

export function parseReport(bytes: Uint8Array): unknown {
  if (bytes.length > MAX_REPORT_BYTES)
    throw new Refusal("too-large", `${REPORT} is larger than ${formatBytes(MAX_REPORT_BYTES)}.`);
  const report = parseJson(decodeText(bytes, REPORT).text, REPORT);
  if (!isFields(report) && !Array.isArray(report)) throw refuse(`${REPORT} must hold an object or a list.`);
  return report;
}

/** Every mapped metric, null where the report has no valid result for it. It uses nothing of Node's. */
export function mapReport(report: unknown, mapping: Mapping): RawResults {
  const rules = rulesOf(mapping);
  const placeholders = new Set<unknown>([null, ...(mapping.no_result ?? [])]);

  const search = searcherOf(report);

  function valueOf(name: string): number | null {
    const rule = rules.get(name);
    if (!rule) return null;
    if ("path" in rule) return combined(search(rule.path), rule, placeholders);
    const parts = rule.mean.map(valueOf);
    return parts.every((part) => part === null) ? null : meanOf(parts.map((part) => part ?? rule.missing));
  }

  return Object.fromEntries(
    Object.entries(mapping.values).map(([subtask, metrics]) => [
      subtask,
      Object.fromEntries(Object.keys(metrics).map((metric) => [metric, valueOf(`${subtask}.${metric}`)])),
    ]),
  );
}

function combined(found: unknown[], { path, scale = 1, combine }: Found, placeholders: Set<unknown>) {
  if (found.length > 1 && !combine)
    throw refuse(`${REPORT} has ${found.length} values at ${quote(path)}, where one is expected.`);
  return meanOf(
    found.map((value) => {
      if (placeholders.has(value)) return undefined;
      if (typeof value === "number") return value * scale;
      const what = typeof value === "object" ? "a list or an object" : printable(JSON.stringify(value));
      throw refuse(`${REPORT} has ${what} at ${quote(path)}, which is neither a number nor in no_result.`);
    }),
  );
}

function searcherOf(report: unknown): (path: string) => unknown[] {
  const known = new Map<string, unknown[]>();
  let room = MAX_FOUND;
  return (path) => {
    if (known.has(path)) return known.get(path)!;
    const found: unknown[] = [];
    for (const value of find(report, path)) {
      if (--room < 0)
        throw refuse(`${REPORT} has more than ${MAX_FOUND.toLocaleString("en")} values at the task's paths.`);
      found.push(value);
    }
    known.set(path, found);
    return found;
  };
}

function* find(report: unknown, path: string): Generator {
  try {
    for (const { value } of compile(path).lazyQuery(report as JSONValue)) yield value;
  } catch (error) {
    if (!(error instanceof JSONPathError || error instanceof RangeError)) throw error;
    throw refuse(`${REPORT} nests too deeply to be searched for ${quote(path)}.`);
  }
}

/** One part with no result leaves none: a mean over the seeds that happened to work would flatter. */
function meanOf(parts: (number | undefined)[]): number | null {
  const mean = parts.reduce<number>((sum, part) => sum + (part ?? NaN), 0) / parts.length;
  return Number.isFinite(mean) ? mean : null;
}
