import { resultsSchema } from "@/lib/contracts/results";
import { isRefusal } from "@/lib/contracts/errors";
import { readResults } from "../index";

const bytesOf = (content) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content, null, 2));

/** Takes an object of paths and contents. Content that is neither text nor bytes is written as JSON. */
export const asBytes = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, content]) => [path, bytesOf(content)]));

export const inputFiles = (files, opened = []) =>
  Object.entries(asBytes(files)).map(([path, bytes]) => ({
    path,
    size: bytes.length,
    read: async () => (opened.push(path), bytes),
  }));

/** Whatever is read must also be fit to send to a portal. */
export async function read(files, options?) {
  const { results, notices } = await readResults(inputFiles(files), options);
  return { ...resultsSchema.parse(results), notices };
}

/** Requires a refusal, and gives "code: message". */
export const refusalOf = (files, options?) =>
  read(files, options).then(
    () => Promise.reject(new Error("It was not refused.")),
    (error) => (isRefusal(error) ? `${error.code}: ${error.message}` : Promise.reject(error)),
  );

export const scoresOf = (entry) => entry.runs.map(({ task, values }) => [task, values[0]?.value ?? null]);

export const trial = (task, reward, more = {}) => ({
  id: `trial-${task}`,
  task_name: task,
  trial_name: `${task}__x`,
  source: "set",
  config: { job_id: "job-1" },
  agent_info: { name: "scout", version: "1", model_info: { name: "m1", provider: "acme" } },
  verifier_result: reward === null ? null : { rewards: typeof reward === "object" ? reward : { reward } },
  ...more,
});

export const jobResult = (count, totals, id = "job-1") => ({
  id,
  n_total_trials: count,
  stats: { evals: { scout__m1__set: totals } },
});

export function job(trials, mean, { folder = "job", id = "job-1", planned = trials.length } = {}) {
  return Object.fromEntries([
    [`${folder}/result.json`, jobResult(planned, { metrics: [{ mean }] }, id)],
    ...trials.map((one, at) => [
      `${folder}/t${at}/result.json`,
      { ...one, config: { ...one.config, job_id: id } },
    ]),
  ]);
}

export const sample = (id, value, more = {}) => ({ id, epoch: 1, scores: { match: { value } }, ...more });

export const stated = (value, more = {}) => ({
  name: "match",
  scorer: "match",
  metrics: { accuracy: { value } },
  ...more,
});

export const log = (samples, { scores = [], status = "success", headline = null, ...spec } = {}) => ({
  version: 2,
  status,
  eval: { task: "quiz", task_id: "log1", model: "acme/m1", created: "2026-03-01T23:30:00-05:00", ...spec },
  results: { scores, headline },
  samples,
});

export const metrRun = (run_id, score, more = {}) => ({
  run_id,
  task_id: "tune/main",
  alias: "M1",
  score,
  ...more,
});

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
