import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import path from "node:path";
import { BENCHMARK_MANIFEST, benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { TASK_MANIFEST } from "@/lib/contracts/task";
import { freezeFolder } from "@/lib/formats/bundle";
import { readCheckout } from "@/lib/formats/checkouts";
import { PREPARE } from "@/lib/formats/checkouts/assay";
import type { CheckoutOptions } from "@/lib/formats/checkouts/types";
import { parseFields } from "@/lib/formats/fields";
import { isWithin } from "@/lib/formats/paths";
import { readTask } from "@/lib/formats/task-manifest";
import { readToml } from "@/lib/formats/toml";
import { quote, quoteAll } from "@/lib/formats/wording";
import type { Scratch } from "./scratch";

export interface TaskSource extends Omit<CheckoutOptions, "tasks"> {
  /** A task's folder or, with `task`, a benchmark's folder or checkout. */
  dir: string;
  task?: string;
  /** The package's `catalog/`. */
  catalog: string;
  /** Whether a prepare.mjs that is not the package's own may be run. */
  prepare?: boolean;
}

const refuse = (message: string) => new Refusal("invalid", message);
const holds = (dir: string, name: string) => existsSync(path.join(dir, name));

async function locate({ dir: given, task }: TaskSource): Promise<{ dir: string; tasks?: string[] }> {
  const dir = await realpath(given).catch(() => null);
  if (!dir) throw refuse(`${quote(given)} does not exist. Give the folder that holds ${TASK_MANIFEST}.`);
  if (task) return { dir, tasks: [task] };
  if (!holds(dir, TASK_MANIFEST)) {
    throw refuse(
      `${quote(given)} has no ${TASK_MANIFEST}. Give a task's folder, or a benchmark's folder or checkout with --task SLUG.`,
    );
  }
  const benchmark = path.resolve(dir, "../..");
  const belongs = path.basename(path.dirname(dir)) === "tasks" && holds(benchmark, BENCHMARK_MANIFEST);
  return belongs ? { dir: benchmark, tasks: [path.basename(dir)] } : { dir };
}

/** The task as a push would make it, with its benchmark's tracks and rules. */
export async function openTask(source: TaskSource, scratch: Scratch) {
  const { catalog, prepare, ...options } = source;
  const { dir, tasks } = await locate(source);
  const prepares = holds(dir, BENCHMARK_MANIFEST) && holds(dir, PREPARE);
  if (prepares && !prepare && !isWithin(dir, await realpath(catalog))) {
    throw refuse(
      `The benchmark's ${PREPARE} writes its tasks' data, and runs with no sandbox. If you trust it, add --prepare.`,
    );
  }
  const checkout = await readCheckout({ dir, scratch: scratch.tasks, catalog }, { ...options, tasks });
  const [task, another] = checkout.tasks;
  if (!task || another)
    throw refuse(`Name one task with --task: ${quoteAll(checkout.tasks.map(({ slug }) => slug))}.`);

  const table = readToml(Buffer.from(checkout.manifest), BENCHMARK_MANIFEST);
  const { rules, tracks } = parseFields(benchmarkManifestSchema, table, BENCHMARK_MANIFEST);
  const freezing = { scratchDir: scratch.bundles, limits: TASK_LIMITS, manifest: TASK_MANIFEST };
  const bundle = await freezeFolder(task.dir, freezing);
  const { spec } = await readTask(bundle, task.slug);
  const notices = [...checkout.notices, ...bundle.notices];
  return { ...task, origin: dir, spec, bundle, rules, tracks, notices };
}
