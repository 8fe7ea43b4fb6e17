import { Refusal } from "@/lib/contracts/errors";
import type { ResultRun } from "@/lib/contracts/results";
import { fieldsOf, isFields, listOf, nameOf, numberOf, type Fields } from "../json";
import { dayOf, MS_PER_HOUR, positive, quoteNames, requiredNames, settingsOf, total } from "./figures";

/** The few fields that are kept of a trial's result.json. Its `config` and its tracebacks can hold keys. */
export interface HarborTrial {
  path: string;
  id: string;
  jobId: string | null;
  task: string;
  entry: string;
  model: string | null;
  version: string | null;
  settings: string;
  /** What its job files its totals under. */
  evalKey: string;
  rewards: Map<string, number | null>;
  tests?: ResultRun["tests"];
  /** Why its ctrf.json could not be read. */
  unreadTests?: string;
  exception: string | null;
  costUsd: number | null;
  hours: number | null;
  day: string | null;
}

export interface HarborJob {
  path: string;
  id: string | null;
  plannedTrials: number | null;
  totals: Map<string, { metrics: Fields[]; passAtK: Fields }>;
  /** Early versions of Harbor list the trials here too. */
  trials: HarborTrial[];
}

export const isTrial = (file: Fields) =>
  "trial_name" in file && ("agent_info" in file || "verifier_result" in file);
export const isJob = (file: Fields) => "n_total_trials" in file && "stats" in file;

export function jobOf(file: Fields, path: string): HarborJob {
  const totals = Object.entries(fieldsOf(fieldsOf(file.stats).evals)).map(([key, value]) => {
    const { metrics, pass_at_k } = fieldsOf(value);
    return [key, { metrics: listOf(metrics).filter(isFields), passAtK: fieldsOf(pass_at_k) }] as const;
  });
  const id = nameOf(file.id);
  return {
    path,
    id,
    plannedTrials: numberOf(file.n_total_trials),
    totals: new Map(totals),
    trials: listOf(file.trial_results).map((trial) => ({ ...trialOf(fieldsOf(trial), path), jobId: id })),
  };
}

export function trialOf(file: Fields, path: string): HarborTrial {
  const required = requiredNames(path, "a Harbor trial", "Harbor");
  const info = fieldsOf(file.agent_info);
  const agent = required(info.name, "agent_info.name");
  const model = nameOf(fieldsOf(info.model_info).name);
  const provider = nameOf(fieldsOf(info.model_info).provider);
  // A trial of several steps records its agent's work on each step.
  const steps = listOf(file.step_results).map(fieldsOf);
  const stages = (field: string) =>
    (file[field] ? [file[field]] : steps.map((step) => step[field])).filter(isFields);
  return {
    path,
    id: required(file.id ?? file.trial_name, "id"),
    jobId: nameOf(fieldsOf(file.config).job_id),
    task: required(file.task_name, "task_name"),
    entry: model ? `${agent} (${model})` : agent,
    model: model && provider ? `${provider}/${model}` : model,
    version: nameOf(info.version),
    settings: settingsOf(fieldsOf(fieldsOf(file.config).agent).kwargs),
    evalKey: [agent, ...(model ? [model] : []), nameOf(file.source) ?? "adhoc"].join("__"),
    rewards: rewardsOf(file, path),
    exception: nameOf(stages("exception_info")[0]?.exception_type),
    costUsd: total(stages("agent_result").map((result) => positive(result.cost_usd))),
    hours: total(stages("agent_execution").map(hoursOf)),
    day: dayOf(file.finished_at) ?? dayOf(file.started_at),
  };
}

function rewardsOf(file: Fields, path: string): HarborTrial["rewards"] {
  // Harbor marks what a verifier gave after a fault such as an API outage, and counts it as no reward.
  if (file.reward_valid === false) return new Map();
  const rewards = Object.entries(fieldsOf(fieldsOf(file.verifier_result).rewards));
  const wrong = rewards.find(([, value]) => value !== null && typeof value !== "number");
  if (wrong) {
    throw new Refusal(
      "invalid",
      `${path}: the reward ${quoteNames([wrong[0]])} is not a number. Give the file as Harbor wrote it.`,
    );
  }
  return new Map(rewards.map(([name, value]) => [name, numberOf(value)]));
}

function hoursOf({ started_at, finished_at }: Fields): number | null {
  return positive((instant(finished_at) - instant(started_at)) / MS_PER_HOUR);
}

/** A time with no zone is read as UTC, so that a duration is the same on every machine. */
function instant(time: unknown): number {
  if (typeof time !== "string") return NaN;
  return Date.parse(/(Z|[+-]\d\d:?\d\d)$/i.test(time) ? time : `${time}Z`);
}
