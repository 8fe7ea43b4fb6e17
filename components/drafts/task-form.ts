import { readTypedNumber } from "@/lib/client/read-typed";
import { Refusal } from "@/lib/contracts/errors";
import type { TaskSpec } from "@/lib/contracts/task";
import { taskDetailsSchema, type TaskDetails } from "@/lib/contracts/task-details";
import { metricName, readSubtasks, subtaskFields, subtaskName, typed } from "./metrics-form";

const methodFields = (
  method: Pick<NonNullable<TaskSpec["baseline"]>, "label" | "source" | "url"> | null,
) => ({
  label: typed(method?.label),
  source: typed(method?.source),
  url: typed(method?.url),
});
export type MethodFields = ReturnType<typeof methodFields>;

const USUAL_KIND = "reference-solution";

/** A task's details as they are typed, under the keys that they are saved by. */
export const formOf = ({ paper, baseline, reference, ...spec }: TaskSpec) => ({
  title: spec.title,
  summary: typed(spec.summary),
  category: typed(spec.category),
  paper: { title: typed(paper?.title), url: typed(paper?.url), date: typed(paper?.date) },
  license: typed(spec.license),
  heldOut: spec.heldOut ?? false,
  protected: spec.protected?.join("\n") ?? "",
  visible: spec.visible?.join("\n") ?? "",
  tolerance: typed(spec.tolerance),
  gradingTolerance: typed(spec.gradingTolerance),
  baseline: { ...methodFields(baseline), command: typed(baseline?.command) },
  reference: {
    ...methodFields(reference),
    kind: reference?.kind ?? USUAL_KIND,
    n: typed(reference?.n),
    hours: typed(reference?.hours),
  },
  data: spec.data.map((credit) => ({ ...methodFields(credit), license: credit.license })),
  subtasks: spec.subtasks.map(subtaskFields),
});
export type TaskForm = ReturnType<typeof formOf>;
export type FormChange = Partial<TaskForm>;

export interface FormProps {
  form: TaskForm;
  onChange: (change: FormChange) => void;
}

const orNull = (text: string) => text.trim() || null;
const readLines = (lines: string) => lines.split("\n").flatMap((line) => orNull(line) ?? []);
const allEmpty = (fields: Record<string, string>) => Object.values(fields).every((text) => !text.trim());
const readMethod = ({ label, source, url }: MethodFields) => ({
  label,
  source: orNull(source),
  url: orNull(url),
});

const readPaper = (paper: TaskForm["paper"]) =>
  allEmpty(paper) ? null : { title: paper.title, url: orNull(paper.url), date: orNull(paper.date) };

const READERS: { [Key in keyof TaskForm]: (fields: TaskForm[Key]) => TaskDetails[Key] } = {
  title: (title) => title,
  summary: orNull,
  category: orNull,
  paper: readPaper,
  license: orNull,
  heldOut: (heldOut) => heldOut,
  protected: readLines,
  visible: readLines,
  gradingTolerance: (text) => readTypedNumber(text, "Tolerance between gradings") ?? null,
  tolerance: (text) => readTypedNumber(text, "Tolerance") ?? null,
  baseline: (fields) =>
    allEmpty(fields) ? null : { ...readMethod(fields), command: orNull(fields.command) ?? undefined },
  reference: ({ kind, ...fields }) =>
    allEmpty(fields) && kind === USUAL_KIND
      ? null
      : {
          ...readMethod(fields),
          kind,
          n: readTypedNumber(fields.n, "Reference, people or attempts"),
          hours: readTypedNumber(fields.hours, "Reference, hours"),
        },
  data: (credits) => credits.map((credit) => ({ ...readMethod(credit), license: credit.license })),
  subtasks: readSubtasks,
};

const WORDS: Record<string, string> = {
  paper: "source paper",
  license: "licence",
  protected: "protected files",
  visible: "files that are no secret",
  gradingTolerance: "tolerance between gradings",
  data: "data set",
  label: "name",
  url: "address",
  n: "people or attempts",
  meanOf: "mean of",
  plausible: "plausible values",
};

/** A field as the page calls it, where the schema has keys and indexes. */
function fieldAt(path: PropertyKey[], { subtasks = [] }: FormChange): string {
  const words = (keys: PropertyKey[]) =>
    keys.map((key) => (typeof key === "number" ? `no. ${key + 1}` : (WORDS[String(key)] ?? String(key))));
  const [top, at, inner, index] = path;
  const subtask = top === "subtasks" && typeof at === "number" && subtasks[at];
  if (!subtask)
    return words(path)
      .join(", ")
      .replace(/^./, (first) => first.toUpperCase());
  const metric = inner === "metrics" && typeof index === "number" && subtask.metrics[index];
  const rest = metric ? [metricName(metric, index), ...words(path.slice(4))] : words(path.slice(2));
  return [subtaskName(subtask, at), ...rest].join(", ");
}

/** Throws a `Refusal` that names the first field at fault. */
export function readDetails(change: FormChange): TaskDetails {
  const read = <Key extends keyof TaskForm>(key: Key) => [key, READERS[key](change[key] as TaskForm[Key])];
  const parsed = taskDetailsSchema.safeParse(
    Object.fromEntries((Object.keys(change) as (keyof TaskForm)[]).map(read)),
  );
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  throw new Refusal("invalid", `${fieldAt(path, change)}: ${message}.`);
}

/** Without what has been typed back to what is saved. */
export const differing = (change: FormChange, saved: TaskForm): FormChange =>
  Object.fromEntries(
    Object.entries(change).filter(
      ([key, fields]) => JSON.stringify(fields) !== JSON.stringify(saved[key as keyof TaskForm]),
    ),
  );
