import { realpath } from "node:fs/promises";
import path from "node:path";
import { BENCHMARK_MANIFEST } from "@/lib/contracts/benchmark";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import { quote, quoteAll } from "../wording";
import { nameJudges } from "./assay";
import { chooseTasks, namesJudges } from "./choose";
import { copyFrom, existsIn, foldersIn } from "./files";
import { asAarri } from "./harbor-aarri";
import { type FoundTask, type HarborTask, readHarborTask } from "./harbor-task";
import { manifestFor } from "./harbor-track";
import { warnOfDownloads } from "./test-downloads";
import type { CheckoutOptions, CheckoutReader } from "./types";
import { writeToml } from "./write-task";

const slugOfFolder = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, "-")
    .replace(/^[-_]+/, "")
    .slice(0, 64) || "task";

/** The folder itself if it is a task, or else the tasks in its tasks/, or else those directly in it. */
async function findTasks(dir: string): Promise<FoundTask[]> {
  if (await existsIn(dir, TASK_MANIFEST))
    return [{ slug: slugOfFolder(path.basename(await realpath(dir))), name: "." }];
  for (const parent of ["tasks", "."]) {
    const found: FoundTask[] = [];
    for (const folder of await foldersIn(dir, parent)) {
      const name = path.posix.join(parent, folder);
      if (await existsIn(dir, `${name}/${TASK_MANIFEST}`)) found.push({ slug: slugOfFolder(folder), name });
    }
    if (found.length > 0) return found;
  }
  return [];
}

function refuseTwins(found: FoundTask[]): void {
  const names = new Map<string, string>();
  for (const { slug, name } of found) {
    const twin = names.get(slug);
    if (twin)
      throw new Refusal("invalid", `${quote(twin)} and ${quote(name)} would both be ${slug}. Rename one.`);
    names.set(slug, name);
  }
}

function readTask(dir: string, found: FoundTask): Promise<HarborTask> {
  return readHarborTask(dir, found).catch((cause: unknown) => {
    if (!isRefusal(cause) || found.name === ".") throw cause;
    const advice = "To leave that task out, name the others with --tasks.";
    throw new Refusal(cause.code, `In ${quote(found.name)}: ${cause.message} ${advice}`, { cause });
  });
}

/** The track is made for every task that can be read, so that it is the same whichever of them are chosen. */
async function asOwnBenchmark(dir: string, found: FoundTask[], options: CheckoutOptions) {
  const readable: HarborTask[] = [];
  for (const task of found) {
    await readHarborTask(dir, task).then(
      (read) => readable.push(read),
      (error: unknown) => {
        if (!isRefusal(error)) throw error;
      },
    );
  }
  const name = path.basename(await realpath(dir));
  const notice = `It has no ${BENCHMARK_MANIFEST}, so it gets one track that has room for every task.`;
  return {
    slug: options.benchmark ?? slugOfFolder(name),
    manifest: manifestFor(name, readable),
    found,
    notices: found[0]?.name === "." ? [] : [notice],
    async addTo(copy: string, { additions }: HarborTask): Promise<void> {
      if (Object.keys(additions).length > 0) await writeToml(copy, TASK_ADDITIONS, additions);
    },
  };
}

/** Every file of a task stays as it is. What it needs beyond them goes in an assay.toml beside them. */
export const harborReader: CheckoutReader = {
  what: `a folder of Harbor tasks (each with a ${TASK_MANIFEST})`,

  recognizes: async (dir) => (await findTasks(dir)).length > 0,

  async read({ dir, scratch, catalog }, options) {
    const found = await findTasks(dir);
    refuseTwins(found);
    const benchmark =
      (await asAarri(catalog, found, (task) => readTask(dir, task))) ??
      (await asOwnBenchmark(dir, found, options));

    const tasks = [];
    const online: string[] = [];
    for (const chosen of chooseTasks(benchmark.found, options)) {
      const task = await readTask(dir, chosen);
      const copy = path.join(scratch, task.slug);
      await copyFrom(dir, task.name, copy);
      if (!task.knowsAssay) await benchmark.addTo(copy, task);
      if (namesJudges(options)) await nameJudges(copy, task.slug, options);
      if (task.additions.grading_network) online.push(task.slug);
      tasks.push({ slug: task.slug, dir: copy });
    }
    const { slug, manifest, notices } = benchmark;
    if (online.length > 0)
      notices.push(
        `The tests of ${quoteAll(online)} download their tools, so they get the internet, as under Harbor.`,
      );
    return { slug, manifest, tasks, notices: [...notices, ...(await warnOfDownloads(tasks))] };
  },
};
