import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { stringify } from "smol-toml";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import type { DescribedTask } from "../catalog/tasks";
import { withoutNulls } from "../toml";

type Table = Record<string, unknown>;

/** A described task's `subtasks`, as they are typed. A task's only metric has its slug as its key. */
export function subtaskTables({ spec: { subtasks } }: DescribedTask) {
  const alone = subtasks.flatMap(({ metrics }) => metrics).length === 1;
  return subtasks.map(({ metrics, ...subtask }) => ({
    ...subtask,
    metrics: metrics.map(({ slug, title, direction, baseline, reference, scored, cap, meanOf }) => ({
      ...{ slug, title, direction, baseline, reference, scored, cap, mean_of: meanOf },
      key: alone ? slug : `${subtask.slug}.${slug}`,
    })),
  }));
}

function assayTable(task: DescribedTask, additions: Table): Table {
  const { title, summary, category, baseline, reference } = task.spec;
  return { title, summary, category, baseline, reference, subtasks: subtaskTables(task), ...additions };
}

export async function writeToml(dir: string, name: string, table: Table): Promise<void> {
  await mkdir(dir, { recursive: true });
  await writeFile(path.join(dir, name), `${stringify(withoutNulls(table))}\n`);
}

/** `assay` adds to the catalog's description, or replaces its keys. The rest are Harbor's own tables. */
export function writeTaskToml(
  dir: string,
  task: DescribedTask,
  { assay = {}, ...harbor }: { assay?: Table; agent?: Table; verifier?: Table; environment?: Table },
): Promise<void> {
  const metadata = { assay: assayTable(task, assay) };
  return writeToml(dir, TASK_MANIFEST, { version: "1.0", metadata, ...harbor });
}

/** For a task whose own task.toml is to stay as it is. */
export const writeAdditions = (dir: string, task: DescribedTask, additions: Table = {}) =>
  writeToml(dir, TASK_ADDITIONS, assayTable(task, additions));
