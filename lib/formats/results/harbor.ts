import { counted, formatCount } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import type { ResultEntry } from "@/lib/contracts/results";
import { numberOf } from "../json";
import { groupBy, laterDay, noSuchMetric, outcome, quoteNames, total } from "./figures";
import type { HarborJob, HarborTrial } from "./harbor-files";
import { folderAbove } from "./harbor-folders";
import type { EntryPart } from "./input";

/** The reward that Harbor makes of reward.txt, and the one that its tasks are ranked by. */
const MAIN_REWARD = "reward";
const MAX_PASS_AT_K_CLAIMS = 9;

export function readHarbor(
  jobs: HarborJob[],
  loose: HarborTrial[],
  metric: string | undefined,
  notices: string[],
): EntryPart[] {
  const trials = [...loose, ...jobs.flatMap((job) => job.trials)];
  const rewardNames = chooseRewards(trials, metric, notices);
  const byId = new Map(jobs.map((job) => [job.id, job]));
  const byFolder = new Map(jobs.map((job) => [folderAbove(job.path, 1), job]));
  const jobOf = ({ jobId, path }: HarborTrial) =>
    (jobId === null ? undefined : byId.get(jobId)) ?? byFolder.get(folderAbove(path, 2));
  const keyOf = (job: HarborJob | undefined) => job?.id ?? job?.path ?? "";

  const byJob = groupBy(trials, (trial) => keyOf(jobOf(trial)));
  for (const job of jobs) notices.push(...missingTrials(job, byJob.get(keyOf(job)) ?? [], trials.length));

  const parts = [...byJob.values()].flatMap((ofJob) =>
    [...groupBy(ofJob, ({ evalKey }) => evalKey).values()].flatMap((group): EntryPart[] => {
      const job = jobOf(group[0]);
      const partOf = (some: [HarborTrial, ...HarborTrial[]]) => ({
        path: job?.path ?? some[0].path,
        entry: entryOf(some, job, rewardNames),
      });
      // With no job to name, a message should name the trial's own file.
      return job ? [partOf(group)] : group.map((trial) => partOf([trial]));
    }),
  );
  notices.push(...aboutTrials([...new Map(trials.map((trial) => [trial.id, trial])).values()], rewardNames));
  return parts;
}

type RewardNames = (trial: HarborTrial) => string[];

/** Settled for each task, so that a trial which lacks one of its rewards is not scored on the rest. */
function chooseRewards(trials: HarborTrial[], metric: string | undefined, notices: string[]): RewardNames {
  const namesIn = (some: HarborTrial[]) =>
    [...new Set(some.flatMap(({ rewards }) => [...rewards.keys()]))].sort();
  if (metric !== undefined) {
    const known = namesIn(trials);
    if (known.length > 0 && !known.includes(metric)) throw noSuchMetric("The job", metric, known);
    return () => [metric];
  }
  const chosen = new Map<string, string[]>();
  const [leftOut, averaged] = [new Set<string>(), new Set<string>()];
  for (const [task, ofTask] of groupBy(trials, ({ task }) => task)) {
    const names = namesIn(ofTask);
    const hasMain = names.includes(MAIN_REWARD);
    chosen.set(task, hasMain ? [MAIN_REWARD] : names);
    if (names.length > 1) for (const name of names) (hasMain ? leftOut : averaged).add(name);
  }
  leftOut.delete(MAIN_REWARD);
  if (leftOut.size > 0) notices.push(`The score is "${MAIN_REWARD}". Left out: ${quoteNames(leftOut)}.`);
  if (averaged.size > 0) notices.push(`The rewards ${quoteNames(averaged)} were each read as a metric.`);
  return ({ task }) => chosen.get(task) ?? [];
}

function entryOf(
  trials: [HarborTrial, ...HarborTrial[]],
  job: HarborJob | undefined,
  rewardNames: RewardNames,
): ResultEntry {
  const [{ entry, model }] = trials;
  return {
    name: entry,
    model,
    people: null,
    budget: null,
    date: trials.map(({ day }) => day).reduce(laterDay),
    claims: claimsOf(job?.totals.get(trials[0].evalKey), [...new Set(trials.flatMap(rewardNames))]),
    runs: trials.map((trial) => ({
      task: trial.task,
      run: trial.id,
      ...outcome(trial.rewards, rewardNames(trial)),
      costUsd: trial.costUsd,
      hours: trial.hours,
      ...(trial.tests && { tests: trial.tests }),
    })),
  };
}

function claimsOf(totals: ReturnType<HarborJob["totals"]["get"]>, names: string[]): ResultEntry["claims"] {
  if (!totals) return [];
  // With several rewards, Harbor files each one's figure under its name, and its first metric is the mean.
  const ofEach = total(names.map((name) => numberOf(totals.metrics[0]?.[name])));
  const named = totals.metrics.map(({ mean }) => numberOf(mean)).find((mean) => mean !== null);
  const mean = named ?? (ofEach === null ? null : ofEach / names.length);
  const passAtK = Object.entries(totals.passAtK).filter(([k]) => /^[1-9]\d?$/.test(k));
  return [
    { stat: "mean", score: mean },
    ...passAtK
      .slice(0, MAX_PASS_AT_K_CLAIMS)
      .map(([k, rate]) => ({ stat: `best@${k}`, score: numberOf(rate) })),
  ].flatMap(({ stat, score }) => (score === null ? [] : [{ stat, score, precision: 0 }]));
}

function missingTrials(
  { path, plannedTrials }: HarborJob,
  trials: HarborTrial[],
  trialsInAll: number,
): string[] {
  if (trialsInAll === 0) {
    throw new Refusal(
      "invalid",
      `${path} holds only a Harbor job's totals. Give the job's whole folder, which has a result.json for each trial.`,
    );
  }
  const found = new Set(trials.map(({ id }) => id)).size;
  if (plannedTrials === null || found >= plannedTrials) return [];
  return [
    `${path} plans ${counted(plannedTrials, "trial")}, and ${formatCount(plannedTrials - found)} left no result: the job is unfinished or was copied in part. They are not counted.`,
  ];
}

function aboutTrials(trials: HarborTrial[], rewardNames: RewardNames): string[] {
  const isFailed = (trial: HarborTrial) => outcome(trial.rewards, rewardNames(trial)).status === "failed";
  const say = (some: HarborTrial[], what: string) => {
    const causes = [...new Set(some.flatMap(({ exception }) => exception ?? []))].sort();
    return some.length === 0
      ? []
      : [`${counted(some.length, "trial")} ${what}${causes.length > 0 ? ` (${quoteNames(causes)})` : ""}.`];
  };
  return [
    ...say(trials.filter(isFailed), "had no reward and counted as failed"),
    ...say(
      trials.filter((trial) => trial.exception !== null && !isFailed(trial)),
      "ended in an exception and kept the reward given",
    ),
    ...trials.flatMap(({ unreadTests }) => unreadTests ?? []),
    ...[...groupBy(trials, ({ entry }) => entry)].flatMap(([entry, group]) => aboutPooling(entry, group)),
  ];
}

function aboutPooling(entry: string, trials: HarborTrial[]): string[] {
  const versions = new Set(trials.flatMap(({ version }) => (version === "unknown" ? [] : (version ?? []))));
  return [
    versions.size > 1 && `${quoteNames([entry])} pools the versions ${quoteNames([...versions].sort())}.`,
    new Set(trials.map(({ settings }) => settings)).size > 1 &&
      `${quoteNames([entry])} ran with different settings, and the trials are pooled. To keep them apart, read each job under its own entry name.`,
  ].filter((notice) => notice !== false);
}
