import { createReadStream } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { InputFile } from "@/lib/formats/results";
import { checkFileCount, checkSize, MAX_ARCHIVE_BYTES } from "@/lib/formats/results/limits";
import { mayHoldResults } from "@/lib/formats/results/sniff";

const HARBOR_RESULT = "result.json";
/** Beside a result.json these are a trial's logs and outputs, which can run to many thousands of files. */
const TRIAL_FOLDERS = new Set(["agent", "verifier", "artifacts", "steps"]);

const REASONS = new Map([
  ["ENOENT", "does not exist. Check the path."],
  ["ENOTDIR", "does not exist. Check the path."],
  ["EACCES", "cannot be read: permission is denied."],
  ["ELOOP", "is a link that leads back to itself."],
]);

/** The file at a path, or those under a folder that may hold results. None is read yet, unless it is a pipe. */
export async function filesAt(target: string): Promise<InputFile[]> {
  const full = path.resolve(target);
  const name = path.basename(full);
  const found = await explained(target, stat(full));
  if (found.isDirectory()) {
    const files = await filesUnder(full, name);
    if (files.length > 0) return files;
    throw new Refusal(
      "invalid",
      `There are no results in ${target}. Give a table of runs, a Harbor job's folder, Inspect logs or METR runs.`,
    );
  }
  if (!found.isFile()) return [await explained(target, piped(full, name))];
  if (name !== HARBOR_RESULT) return [onDisk(full, name, found.size)];

  // A Harbor job's own result.json has only totals. Its trials are in the folders beside it.
  const folder = path.dirname(full);
  const label = path.basename(folder);
  const files = [onDisk(full, `${label}/${name}`, found.size)];
  if (found.size > MAX_ARCHIVE_BYTES || !(await files[0]?.read())?.toString().includes("n_total_trials"))
    return files;
  for (const trial of await explained(folder, readdir(folder))) {
    const result = path.join(folder, trial, HARBOR_RESULT);
    const size = (await stat(result).catch(() => null))?.size;
    if (size !== undefined) files.push(onDisk(result, `${label}/${trial}/${HARBOR_RESULT}`, size));
  }
  return files;
}

async function filesUnder(root: string, label: string): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const visited = new Set<string>();
  let seen = 0;
  const walk = async (folder: string, shown: string) => {
    const entries = await explained(shown, readdir(folder, { withFileTypes: true }));
    checkFileCount(label, (seen += entries.length));
    const isHarbor = entries.some(({ name }) => name === HARBOR_RESULT);
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith(".") || name === "node_modules" || (isHarbor && TRIAL_FOLDERS.has(name))) continue;
      const [full, inner] = [path.join(folder, name), `${shown}/${name}`];
      if (entry.isFile() && !mayHoldResults(inner)) continue;
      // Links are followed, as jobs are often gathered by linking them; a broken one is passed over.
      const found = await (entry.isSymbolicLink()
        ? stat(full).catch(() => null)
        : explained(inner, stat(full)));
      if (found?.isFile() && mayHoldResults(inner)) files.push(onDisk(full, inner, found.size));
      if (!found?.isDirectory() || visited.has(`${found.dev} ${found.ino}`)) continue;
      visited.add(`${found.dev} ${found.ino}`);
      await walk(full, inner);
    }
  };
  await walk(root, label);
  return files;
}

const onDisk = (full: string, shown: string, size: number) => ({
  path: shown,
  size,
  read: () => explained(shown, readFile(full)),
});

async function piped(full: string, name: string): Promise<InputFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of createReadStream(full) as AsyncIterable<Buffer>) {
    checkSize(name, (size += chunk.length), MAX_ARCHIVE_BYTES);
    chunks.push(chunk);
  }
  return { path: name, size, read: () => Promise.resolve(Buffer.concat(chunks)) };
}

async function explained<Value>(shown: string, action: Promise<Value>): Promise<Value> {
  try {
    return await action;
  } catch (cause) {
    const reason = isRefusal(cause) ? undefined : REASONS.get((cause as NodeJS.ErrnoException).code ?? "");
    throw reason ? new Refusal("invalid", `${shown} ${reason}`, { cause }) : cause;
  }
}
