import { realpath } from "node:fs/promises";
import path from "node:path";
import { BENCHMARK_MANIFEST } from "@/lib/contracts/benchmark";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import { DOCKERFILE } from "../dockerfile";
import { fieldsOf } from "../json";
import { readTaskManifest } from "../task-manifest";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { quote } from "../wording";
import { nameJudges } from "./assay";
import { chooseTasks, namesJudges } from "./choose";
import { copyFrom, existsIn, foldersIn, readFrom } from "./files";
import { asAarri } from "./harbor-aarri";
import { type HarborTask, manifestFor } from "./harbor-track";
import type { CheckoutOptions, CheckoutPlaces, CheckoutReader } from "./types";

export interface Found {
  slug: string;
  /** Its folder, within the checkout. */
  name: string;
}

const slugOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "-")
    .replace(/^[-_]+/, "")
    .slice(0, 64) || "task";

/** The folder itself if it is a task, or else the tasks in its tasks/, or else those directly in it. */
async function findTasks(dir: string): Promise<Found[]> {
  if (await existsIn(dir, TASK_MANIFEST))
    return [{ slug: slugOf(path.basename(await realpath(dir))), name: "." }];
  for (const parent of ["tasks", "."]) {
    const found: Found[] = [];
    for (const folder of await foldersIn(dir, parent)) {
      const name = path.posix.join(parent, folder);
      if (await existsIn(dir, `${name}/${TASK_MANIFEST}`)) found.push({ slug: slugOf(folder), name });
    }
    if (found.length > 0) return found;
  }
  return [];
}

function refuseTwins(found: Found[]): void {
  const names = new Map<string, string>();
  for (const { slug, name } of found) {
    const twin = names.get(slug);
    if (twin)
      throw new Refusal("invalid", `${quote(twin)} and ${quote(name)} would both be ${slug}. Rename one.`);
    names.set(slug, name);
  }
}

async function describe(dir: string, { slug, name }: Found): Promise<HarborTask> {
  const read = (file: string) => readFrom(dir, path.posix.join(name, file), MAX_TOML_BYTES);
  try {
    const bytes = await read(TASK_MANIFEST);
    const additions = (await existsIn(dir, `${name}/${TASK_ADDITIONS}`)) ? await read(TASK_ADDITIONS) : null;
    const dockerfile = (await existsIn(dir, `${name}/${DOCKERFILE}`)) ? await read(DOCKERFILE) : null;
    const { table } = readTomlTable(bytes, TASK_MANIFEST);
    const environment = fieldsOf(table.environment);
    const mode = fieldsOf(table.agent).network_mode ?? environment.network_mode;
    const offline = mode === undefined ? environment.allow_internet === false : mode !== "public";
    return { slug, spec: readTaskManifest(bytes, slug, { additions, dockerfile }), offline };
  } catch (cause) {
    if (!isRefusal(cause) || name === ".") throw cause;
    throw new Refusal(cause.code, `In ${quote(name)}: ${cause.message}`, { cause });
  }
}

async function copyTasks({ dir, scratch }: CheckoutPlaces, found: Found[], options: CheckoutOptions) {
  const tasks = found.map(({ slug, name }) => ({ slug, name, dir: path.join(scratch, slug) }));
  for (const task of tasks) {
    await copyFrom(dir, task.name, task.dir);
    if (namesJudges(options)) await nameJudges(task.dir, task.slug, options);
  }
  return tasks.map(({ slug, dir }) => ({ slug, dir }));
}

export const harborReader: CheckoutReader = {
  what: `a folder of Harbor tasks (each with a ${TASK_MANIFEST})`,

  recognizes: async (dir) => (await findTasks(dir)).length > 0,

  async read(places, options) {
    const found = await findTasks(places.dir);
    refuseTwins(found);
    const copy = (which: Found[]) => copyTasks(places, chooseTasks(which, options), options);
    const known = await asAarri(places, found, copy);
    if (known) return known;

    // The track is made for all the tasks, so that it is the same whichever of them are chosen.
    const described = [];
    for (const task of found) described.push(await describe(places.dir, task));
    const name = path.basename(await realpath(places.dir));
    const { manifest, notices } = manifestFor(name, described);
    if (found[0]?.name !== ".")
      notices.push(`It has no ${BENCHMARK_MANIFEST}, so it gets one track that has room for every task.`);
    return { slug: options.benchmark ?? slugOf(name), manifest, tasks: await copy(found), notices };
  },
};
