import path from "node:path";
import { counted } from "@/lib/contracts/amounts";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import { fieldsOf } from "../json";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { quoteAll } from "../wording";
import { existsIn, readFrom } from "./files";
import type { Found } from "./harbor";
import { openHosted } from "./hosted";
import type { Checkout, CheckoutPlaces } from "./types";
import { writeAdditions } from "./write-task";

const SLUG = "aarri";

/** Its authors give each task an id, which another benchmark's task of the same name would lack. */
async function hasTaskId(dir: string, { name }: Found): Promise<boolean> {
  const file = path.posix.join(name, TASK_MANIFEST);
  const { table } = readTomlTable(await readFrom(dir, file, MAX_TOML_BYTES), file);
  return typeof fieldsOf(table.metadata).task_id === "string";
}

/** Null unless most of the tasks are AARRI-Bench's. Their files stay as they are, beside an assay.toml. */
export async function asAarri(
  { dir, catalog }: CheckoutPlaces,
  found: Found[],
  copy: (which: Found[]) => Promise<Checkout["tasks"]>,
): Promise<Checkout | null> {
  const hosted = await openHosted(catalog, SLUG);
  const described = new Map(hosted.tasks.map((task) => [task.slug, task]));
  const own = found.filter(({ slug }) => described.has(slug));
  if (2 * own.length <= found.length || !(await hasTaskId(dir, own[0]!))) return null;

  const tasks = await copy(own);
  for (const task of tasks) {
    if (!(await existsIn(task.dir, TASK_ADDITIONS)))
      await writeAdditions(task.dir, described.get(task.slug)!);
  }
  const others = found.filter((task) => !own.includes(task)).map(({ slug }) => slug);
  const notice = `Left out ${counted(others.length, "task")} that the published benchmark lacks: ${quoteAll(others)}.`;
  return { slug: SLUG, manifest: hosted.manifest, tasks, notices: others.length > 0 ? [notice] : [] };
}
