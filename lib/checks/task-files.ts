import { readdir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { formatCount } from "@/lib/formats/wording";

export interface TaskFile {
  /** From the task's folder, as a user would write it. */
  name: string;
  /** With no link in it. */
  source: string;
  bytes: number;
}

/** The files under one folder of a task that has been frozen, whose links therefore stay within it. */
export async function filesUnder(
  taskDir: string,
  folder: string,
  most = AGENT_LIMITS.maxFiles,
): Promise<TaskFile[]> {
  const files: TaskFile[] = [];
  let visited = 0;
  async function visit(name: string, entered: string[]): Promise<void> {
    const source = await realpath(path.join(taskDir, name)).catch(() => null);
    if (source === null || entered.includes(source)) return;
    if (++visited > 2 * most || files.length >= most)
      throw new Refusal(
        "too-large",
        `The task's ${folder}/ has more than the ${formatCount(most)} files that a check takes.`,
      );
    const found = await stat(source);
    if (!found.isDirectory()) return void files.push({ name, source, bytes: found.size });
    for (const child of (await readdir(source)).sort()) await visit(`${name}/${child}`, [...entered, source]);
  }
  await visit(folder, [await realpath(taskDir)]);
  return files;
}
