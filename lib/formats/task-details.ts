import { isDeepStrictEqual } from "node:util";
import { type Subtask, TASK_ADDITIONS, TASK_MANIFEST, type TaskSpec } from "@/lib/contracts/task";
import type { TaskDetails } from "@/lib/contracts/task-details";
import type { FrozenBundle } from "./bundle";
import { isFields } from "./json";
import { decodeText } from "./text";
import { MAX_TOML_BYTES, readTomlTable, withoutNulls } from "./toml";
import { rewriteToml } from "./toml-rewrite";

type Table = Record<string, unknown>;

const unless = <Value>(value: Value, usual: Value) => (value === usual ? null : value);

function subtaskTable({ slug, title, primary, metrics }: Subtask) {
  return {
    ...{ slug, title: unless(title, slug), primary: unless(primary, false) },
    metrics: metrics.map(({ meanOf, ...metric }) => ({
      ...metric,
      title: unless(metric.title, metric.slug),
      key: unless(metric.key, `${slug}.${metric.slug}`),
      direction: unless(metric.direction, "higher"),
      scored: unless(metric.scored, true),
      mean_of: meanOf,
    })),
  };
}

/** By the keys of `[metadata.assay]`. Undefined stands for a key's absence. */
function asKeys({ heldOut, gradingTolerance, subtasks, ...same }: TaskDetails): Table {
  const keys = {
    ...same,
    ...(heldOut !== undefined && { held_out: unless(heldOut, false) }),
    ...(gradingTolerance !== undefined && { grading_tolerance: gradingTolerance }),
    ...(subtasks && { subtasks: subtasks.map(subtaskTable) }),
  };
  const isEmpty = (value: unknown) => value === null || (Array.isArray(value) && value.length === 0);
  return Object.fromEntries(
    Object.entries(keys).map(([key, value]) => [key, isEmpty(value) ? undefined : withoutNulls(value)]),
  );
}

function tableAt(outer: Table, key: string): Table {
  const inner = outer[key];
  return isFields(inner) ? inner : (outer[key] = {});
}

export interface Rewritten {
  path: string;
  content: Uint8Array;
  notices: string[];
}

/** The file that holds the task's own keys, with these details in it. Null if it has them already. */
export async function writeDetails(
  bundle: Pick<FrozenBundle, "readFile">,
  spec: TaskSpec,
  details: TaskDetails,
): Promise<Rewritten | null> {
  const current = asKeys(spec);
  const changed = Object.entries(asKeys(details)).filter(
    ([key, value]) => !isDeepStrictEqual(value, current[key]),
  );
  if (changed.length === 0) return null;

  const additions = await bundle.readFile(TASK_ADDITIONS, MAX_TOML_BYTES);
  const path = additions ? TASK_ADDITIONS : TASK_MANIFEST;
  const bytes = additions ?? (await bundle.readFile(TASK_MANIFEST, MAX_TOML_BYTES))!;
  const { table } = readTomlTable(bytes, path);
  const metadata = additions ? {} : tableAt(table, "metadata");
  const own = additions ? table : tableAt(metadata, "assay");
  for (const [key, value] of changed) {
    if (value !== undefined) own[key] = value;
    else delete own[key];
    // Harbor's own would show through.
    if (value === undefined && (key === "summary" || key === "category")) delete metadata[key];
  }
  const { text, lostComments } = rewriteToml(decodeText(bytes, path).text, table, additions ? 1 : 3);
  return {
    path,
    content: new TextEncoder().encode(text),
    notices: lostComments ? [`The changed tables of ${path} were written anew, without their comments.`] : [],
  };
}
