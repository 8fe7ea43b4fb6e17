import { fieldsOf, isFields, listOf, nameOf, numberOf, parseJson, type Fields } from "../json";
import { decodeText } from "../text";
import { positive, requiredNames, settingsOf, total } from "./figures";
import type { InputFile } from "./input";

/** The few fields that are kept of a sample. Its messages and events can hold anything. */
export interface InspectSample {
  id: string;
  epoch: number;
  /** Each scorer's value, as it was written. */
  scores: Map<string, unknown>;
  errored: boolean;
  costUsd: number | null;
  hours: number | null;
}

export interface Log {
  path: string;
  /** Inspect keeps it when it retries a task or converts a log. */
  id: string;
  created: string;
  status: string | null;
  task: string;
  settings: string;
  model: string;
  solver: string | null;
  config: Fields;
  results: Fields;
  plannedSamples: number | null;
  samples: InspectSample[];
}

export const isLog = (file: Fields) => isFields(file.eval) && ("version" in file || "task" in file.eval);

export function logOf(header: Fields, samples: unknown[], path: string): Log {
  const required = requiredNames(path, "an Inspect log", "Inspect");
  const spec = fieldsOf(header.eval);
  const config = fieldsOf(spec.config);
  const results = fieldsOf(header.results);
  const listed = listOf(fieldsOf(spec.dataset).sample_ids).length * (positive(config.epochs) ?? 1);
  const read = samples
    .map(fieldsOf)
    .map((sample) => sampleOf(sample, required(sample.id, "samples.id"), results));
  return {
    path,
    id: required(nameOf(spec.task_id) ?? spec.eval_id ?? spec.run_id, "eval.task_id"),
    created: nameOf(spec.created) ?? "",
    status: nameOf(header.status),
    task: required(spec.task, "eval.task"),
    settings: settingsOf(spec.task_args, spec.solver_args, fieldsOf(header.plan).config),
    model: required(spec.model, "eval.model"),
    solver: nameOf(spec.solver),
    config,
    results,
    plannedSamples: positive(results.total_samples) ?? positive(listed),
    // A sample that was run again is appended, and Inspect reads the last.
    samples: [...new Map(read.map((sample) => [`${sample.epoch} ${sample.id}`, sample])).values()],
  };
}

function sampleOf(sample: Fields, id: string, results: Fields): InspectSample {
  // The first version of the format had one scorer, and named it only in the header.
  const scores = isFields(sample.score)
    ? { [nameOf(fieldsOf(results.scorer).name) ?? "score"]: sample.score }
    : fieldsOf(sample.scores);
  const seconds = positive(sample.working_time) ?? positive(sample.total_time);
  return {
    id,
    epoch: numberOf(sample.epoch) ?? 1,
    scores: new Map(Object.entries(scores).map(([scorer, score]) => [scorer, fieldsOf(score).value])),
    errored: Boolean(sample.error),
    costUsd: total(
      Object.values(fieldsOf(sample.model_usage)).map((usage) => positive(fieldsOf(usage).total_cost)),
    ),
    hours: seconds === null ? null : seconds / 3600,
  };
}

const HEADERS = ["header.json", "_journal/start.json"];
const SAMPLE_LISTS = [/^summaries\.json$/, /^_journal\/summaries\/\d+\.json$/, /^samples\/[^]+\.json$/];

/** Null if the zip is not a `.eval` log. Its summaries hold the scores, so its transcripts stay packed. */
export async function logInZip(members: InputFile[], path: string): Promise<Log | null> {
  const named = new Map(members.map((member) => [member.path.slice(path.length + 1), member]));
  const parse = async (file: InputFile) =>
    parseJson(decodeText(await file.read(), file.path).text, file.path);
  const headerFile = HEADERS.map((name) => named.get(name)).find(Boolean);
  const header = headerFile ? fieldsOf(await parse(headerFile)) : {};
  if (!isLog(header)) return null;

  const lists = SAMPLE_LISTS.map((pattern) => [...named].filter(([name]) => pattern.test(name)));
  const samples = [];
  for (const [, file] of lists.find((files) => files.length > 0) ?? []) {
    for (const sample of [await parse(file)].flat()) {
      const { id, epoch, scores, error, model_usage, working_time, total_time } = fieldsOf(sample);
      samples.push({ id, epoch, scores, error, model_usage, working_time, total_time });
    }
  }
  return logOf({ status: "started", ...header }, samples, path);
}
