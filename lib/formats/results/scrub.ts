import { counted } from "@/lib/contracts/amounts";
import { UNPRINTABLE } from "@/lib/contracts/common";
import {
  MAX_NAME_CHARS,
  type ReadResults,
  type ReferenceRow,
  type ResultEntry,
  type Results,
} from "@/lib/contracts/results";
import { printable } from "../wording";
import { groupBy } from "./figures";
import { fingerprint, withoutSecrets } from "./secrets";

const MAX_HARDWARE_CHARS = 120;
const EVERY_UNPRINTABLE = new RegExp(UNPRINTABLE, "gu");

/**
 * Makes every name fit to publish: no key, no home folder, one line, not too long. Names that differed still
 * differ, and a second pass changes nothing.
 */
export function scrubResults(results: Results): ReadResults {
  const names = new Set<string>();
  for (const entry of results.entries) renamed(entry, (name) => (names.add(name), name));

  const changed = new Map<string, string>();
  for (const [clean, alike] of groupBy(names, (name) => tidy(name, MAX_NAME_CHARS))) {
    for (const name of alike.filter((name) => name !== clean)) {
      changed.set(name, alike.length === 1 ? clean : tagged(clean, name, MAX_NAME_CHARS));
    }
  }
  if (changed.size === 0) return { results, notices: [] };

  const secret = [...changed.keys()].filter((name) => withoutSecrets(name) !== name).length;
  const odd = changed.size - secret;
  const notices = [
    secret > 0 && `A key or a home folder was removed from ${counted(secret, "name")}.`,
    odd > 0 &&
      `${counted(odd, "name")} had to be rewritten as one line of at most ${MAX_NAME_CHARS} characters.`,
  ].filter((notice) => notice !== false);
  const entries = results.entries.map((entry) => renamed(entry, (name) => changed.get(name) ?? name));
  return { results: { format: results.format, entries }, notices };
}

/** So that a reference still names its task once the results have been scrubbed. */
export function scrubReferences(rows: readonly ReferenceRow[]): ReferenceRow[] {
  const optional = (name: string | null) => name && withoutSecrets(name);
  return rows.map(({ task, subtask, metric, ...row }) => ({
    ...row,
    ...{ task: withoutSecrets(task), subtask: optional(subtask), metric: optional(metric) },
  }));
}

function renamed(entry: ResultEntry, rename: (name: string) => string): ResultEntry {
  const optional = (name: string | null) => (name === null ? null : rename(name));
  const hardware = optional(entry.budget?.hardware ?? null);
  return {
    ...entry,
    name: rename(entry.name),
    model: optional(entry.model),
    budget: entry.budget && { ...entry.budget, hardware: hardware && tidy(hardware, MAX_HARDWARE_CHARS) },
    claims: entry.claims.map((claim) => ({ ...claim, stat: rename(claim.stat) })),
    runs: entry.runs.map((run) => ({
      ...run,
      task: rename(run.task),
      run: rename(run.run),
      ...(run.tests && { tests: run.tests.map(({ name, passed }) => ({ name: rename(name), passed })) }),
      values: run.values.map(({ subtask, metric, value }) => ({
        subtask: optional(subtask),
        metric: optional(metric),
        value,
      })),
    })),
  };
}

function tidy(name: string, max: number): string {
  const line = withoutSecrets(name).trim().replace(EVERY_UNPRINTABLE, printable) || "(no name)";
  return line.length > max ? tagged(line, line, max) : line;
}

function tagged(line: string, original: string, max: number): string {
  const tag = ` #${fingerprint(original)}`;
  if (line.length + tag.length <= max) return line + tag;
  return `${line.slice(0, max - tag.length - 1).replace(/\p{Cs}$/u, "")}…${tag}`;
}
