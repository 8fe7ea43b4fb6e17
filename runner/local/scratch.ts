import { mkdir, mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { removeTree } from "../files/remove";

export interface Scratch {
  tasks: string;
  bundles: string;
}

/** Lends `work` a data folder for a runner, and two folders within it. */
export async function inScratch<T>(work: (dir: string, scratch: Scratch) => Promise<T>): Promise<T> {
  const dir = await realpath(await mkdtemp(path.join(tmpdir(), "assay-task-")));
  try {
    const scratch = { tasks: path.join(dir, "tasks"), bundles: path.join(dir, "bundles") };
    for (const folder of Object.values(scratch)) await mkdir(folder);
    return await work(dir, scratch);
  } finally {
    await removeTree(dir);
  }
}
