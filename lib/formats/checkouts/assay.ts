import { realpath } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { BENCHMARK_MANIFEST } from "@/lib/contracts/benchmark";
import { Refusal } from "@/lib/contracts/errors";
import { TASK_ADDITIONS, TASK_MANIFEST } from "@/lib/contracts/task";
import { ABOUT } from "../catalog/about";
import { fieldsOf } from "../json";
import { decodeText } from "../text";
import { MAX_TOML_BYTES, readTomlTable } from "../toml";
import { quote } from "../wording";
import { chooseTasks, namesJudges, withJudges } from "./choose";
import { copyFrom, existsIn, foldersIn, readFrom } from "./files";
import { warnOfDownloads } from "./test-downloads";
import type { CheckoutOptions, CheckoutReader } from "./types";
import { writeToml } from "./write-task";

/** A benchmark's prepare.mjs writes data into a copy of each task, so that no data set is kept in git. */
export type Prepare = (slug: string, dir: string) => Promise<void>;

export const PREPARE = "prepare.mjs";

export const importPrepare = async (dir: string) =>
  ((await import(pathToFileURL(path.resolve(dir, PREPARE)).href)) as { default: Prepare }).default;

export async function nameJudges(dir: string, slug: string, options: CheckoutOptions): Promise<void> {
  const name = (await existsIn(dir, TASK_ADDITIONS)) ? TASK_ADDITIONS : TASK_MANIFEST;
  const { table } = readTomlTable(await readFrom(dir, name), `tasks/${slug}/${name}`);
  const assay = name === TASK_ADDITIONS ? table : fieldsOf(fieldsOf(table.metadata).assay);
  const grader = fieldsOf(assay.grader);
  const { kind } = grader;
  if (kind !== "rubric" && kind !== "review") return;
  Object.assign(grader, withJudges({ ...grader, kind }, options));
  await writeToml(dir, name, table);
}

export const assayReader: CheckoutReader = {
  what: `a benchmark folder (${BENCHMARK_MANIFEST} and tasks/)`,

  recognizes: (dir) => existsIn(dir, BENCHMARK_MANIFEST),

  async read({ dir, scratch }, options) {
    const notices: string[] = [];
    const textOf = async (name: string) => {
      const { text, notice } = decodeText(await readFrom(dir, name, MAX_TOML_BYTES), name);
      if (notice) notices.push(notice);
      return text;
    };
    const manifest = await textOf(BENCHMARK_MANIFEST);
    const about = (await existsIn(dir, ABOUT)) ? await textOf(ABOUT) : undefined;
    const all = (await foldersIn(dir, "tasks")).map((slug) => ({ slug, dir: path.join(scratch, slug) }));
    if (all.length === 0)
      throw new Refusal(
        "invalid",
        `${quote(dir)} has no tasks. Put each in a folder of its own, under tasks/.`,
      );

    const tasks = chooseTasks(all, options);
    const prepare = (await existsIn(dir, PREPARE)) ? await importPrepare(dir) : null;
    for (const task of tasks) {
      await copyFrom(dir, `tasks/${task.slug}`, task.dir);
      await prepare?.(task.slug, task.dir);
      if (namesJudges(options)) await nameJudges(task.dir, task.slug, options);
    }
    notices.push(...(await warnOfDownloads(tasks)));
    const slug = options.benchmark ?? path.basename(await realpath(dir));
    return { slug, manifest, about, tasks, notices, publicInstructions: true };
  },
};
