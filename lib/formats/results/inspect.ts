import { counted, formatCount } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { dayOf, groupBy, outcome, positive, quoteNames } from "./figures";
import type { EntryPart } from "./input";
import type { Log } from "./inspect-files";
import { chooseScoring, claimsOf, scoresOf, type Scoring } from "./inspect-scores";

const ENDINGS = new Map([
  ["cancelled", "was cancelled"],
  ["error", "stopped on an error"],
  ["started", "has not finished"],
]);

export function readInspect(logs: Log[], metric: string | undefined, notices: string[]): EntryPart[] {
  const parts: EntryPart[] = [];
  const unusable: string[] = [];
  const latest = withoutRetried(logs, notices);
  for (const log of latest) {
    const scoring = chooseScoring(log, metric, notices);
    // Samples that all crashed are results too: leaving them out would flatter the model.
    const allCrashed = log.samples.length > 0 && log.samples.every(({ errored }) => errored);
    if (scoring || allCrashed) parts.push(partOf(log, scoring, notices));
    else unusable.push(whyUnusable(log));
  }
  if (parts.length === 0) throw new Refusal("invalid", unusable.slice(0, 3).join(" "));
  for (const reason of unusable) notices.push(`Left out: ${reason}`);

  for (const group of groupBy(latest, (log) => JSON.stringify([entryName(log), log.task])).values()) {
    if (new Set(group.map(({ settings }) => settings)).size === 1) continue;
    notices.push(
      `${quoteNames([entryName(group[0])])} ran ${quoteNames([group[0].task])} with different arguments or model settings, and the runs are pooled. To keep them apart, read each log under its own entry name.`,
    );
  }
  return parts;
}

/** A retry's log repeats the samples that had finished, so it replaces the earlier log. */
function withoutRetried(logs: Log[], notices: string[]): Log[] {
  const time = ({ created }: Log) => Date.parse(created) || 0;
  return [...groupBy(logs, ({ id }) => id).values()].flatMap((tries) => {
    const last = tries.reduce((a, b) => (time(b) > time(a) ? b : a));
    const replaced = tries.filter((log) => time(log) < time(last));
    for (const { path } of replaced) notices.push(`Left out: ${path} was retried, as ${last.path}.`);
    return tries.filter((log) => time(log) === time(last));
  });
}

const entryName = ({ solver, model }: Log) => (solver ? `${solver} (${model})` : model);

function whyUnusable({ path, samples }: Log): string {
  if (samples.length === 0) {
    return `${path} has no samples, and a total alone cannot be checked. Run the task again with its samples logged.`;
  }
  return samples.some(({ scores }) => scores.size > 0)
    ? `${path} has no score that is a number, a boolean or one of C, P, I and N. Score it with a scorer that gives one.`
    : `${path} has not been scored. Run "inspect score" on it first.`;
}

function partOf(log: Log, scoring: Scoring | null, notices: string[]): EntryPart {
  const { path, config, samples, plannedSamples } = log;
  const runs = samples.map((sample) => ({
    task: `${log.task}/${sample.id}`,
    run: `${log.id}-${sample.epoch}`,
    ...outcome(scoring ? scoresOf(sample, scoring.scorer) : new Map(), scoring?.names ?? []),
    costUsd: sample.costUsd,
    hours: sample.hours,
  }));

  const ending = ENDINGS.get(log.status ?? "");
  if (ending) notices.push(`${path} is the log of a task that ${ending}.`);
  if (plannedSamples !== null && plannedSamples > runs.length) {
    notices.push(
      `${path} plans ${counted(plannedSamples, "sample")} and holds ${formatCount(runs.length)}. The rest are not counted.`,
    );
  }
  const failed = runs.filter(({ status }) => status === "failed").length;
  if (failed > 0) {
    notices.push(
      `${path}: ${counted(failed, "sample")} ended in an error or with no valid score, and counted as failed. Inspect's own total may leave such samples out.`,
    );
  }

  const seconds = positive(config.working_limit) ?? positive(config.time_limit);
  const [hours, usd] = [positive((seconds ?? 0) / 3600), positive(config.cost_limit)];
  const entry = {
    name: entryName(log),
    model: log.model,
    people: null,
    budget: hours === null && usd === null ? null : { hours, usd, hardware: null },
    date: dayOf(log.created),
    claims: scoring ? claimsOf(log, scoring) : [],
    runs,
  };
  return { path, entry };
}
