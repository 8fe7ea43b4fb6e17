import { createReadStream, type Dirent } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import path from "node:path";
import { errorCode, Refusal } from "@/lib/contracts/errors";
import { HARBOR_RESULT, TRIAL_FOLDERS, TRIAL_TESTS } from "@/lib/formats/results/harbor-folders";
import { WHAT_IS_READ, type InputFile } from "@/lib/formats/results/input";
import { checkFileCount, checkSize, MAX_ARCHIVE_BYTES, MAX_TEXT_BYTES } from "@/lib/formats/results/limits";
import { mayHoldResults } from "@/lib/formats/results/sniff";
import { sieveOf } from "@/lib/formats/results/whole-folders";
import { decodeText } from "@/lib/formats/text";

const REASONS = new Map([
  ["ENOENT", "does not exist. Check the path."],
  ["ENOTDIR", "does not exist. Check the path."],
  ["EACCES", "cannot be read: permission is denied."],
  ["ELOOP", "is a link that leads back to itself."],
]);

/** One file, which is not read yet unless it is a pipe. */
export async function fileAt(target: string): Promise<InputFile> {
  const name = path.basename(target);
  const found = await explained(target, stat(target));
  if (found.isDirectory()) throw new Refusal("invalid", `${target} is a folder. Give a file.`);
  if (found.isFile()) return { ...onDisk(target, name, found.size), chosen: true };
  return explained(target, piped(createReadStream(target), name));
}

/** The file at a path, or those under a folder that may hold results. */
export async function filesAt(target: string): Promise<InputFile[]> {
  const full = path.resolve(target);
  if ((await explained(target, stat(target))).isDirectory()) {
    const files = await filesUnder(full, path.basename(full));
    if (files.length > 0) return files;
    throw new Refusal("invalid", `There are no results in ${target}. ${WHAT_IS_READ}`);
  }
  const file = await fileAt(target);
  return file.path === HARBOR_RESULT ? withTrials(file, path.dirname(full)) : [file];
}

/** A Harbor job's own result.json has only totals. Its trials are in the folders beside it. */
async function withTrials(file: InputFile, folder: string): Promise<InputFile[]> {
  const label = path.basename(folder);
  const files = [{ ...file, path: `${label}/${HARBOR_RESULT}` }];
  checkSize(file.path, file.size, MAX_TEXT_BYTES);
  if (!decodeText(await file.read(), file.path).text.includes('"n_total_trials"')) return files;
  for (const trial of await explained(folder, readdir(folder))) {
    const found = (name: string) => ifThere(path.join(folder, trial, name), `${label}/${trial}/${name}`);
    const result = await found(HARBOR_RESULT);
    if (result.length > 0) files.push(...result, ...(await found(TRIAL_TESTS)));
  }
  return files;
}

async function ifThere(full: string, shown: string): Promise<InputFile[]> {
  const found = await stat(full).catch(() => null);
  return found?.isFile() ? [onDisk(full, shown, found.size)] : [];
}

type RunSieve = (shown: string) => boolean;

function runAt(folder: string, entries: Dirent[]): RunSieve | undefined {
  const matters = sieveOf(entries.map(({ name }) => name));
  return matters && ((shown) => matters(shown.slice(folder.length + 1)));
}

async function filesUnder(root: string, label: string): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const visited = new Set<string>();
  let seen = 0;
  const walk = async (folder: string, shown: string, inRun?: RunSieve) => {
    const entries = await explained(shown, readdir(folder, { withFileTypes: true }));
    checkFileCount(label, (seen += entries.length));
    const isHarbor = entries.some(({ name }) => name === HARBOR_RESULT);
    if (isHarbor) files.push(...(await ifThere(path.join(folder, TRIAL_TESTS), `${shown}/${TRIAL_TESTS}`)));
    const run = inRun ?? runAt(shown, entries);
    for (const entry of entries) {
      const { name } = entry;
      if (name.startsWith(".") || name === "node_modules" || (isHarbor && TRIAL_FOLDERS.has(name))) continue;
      const [full, inner] = [path.join(folder, name), `${shown}/${name}`];
      if (run && !run(inner)) continue;
      if (entry.isFile() && !mayHoldResults(inner)) continue;
      // Links are followed, as jobs are often gathered by linking them; a broken one is passed over.
      const found = await (entry.isSymbolicLink()
        ? stat(full).catch(() => null)
        : explained(inner, stat(full)));
      if (found?.isFile() && mayHoldResults(inner)) files.push(onDisk(full, inner, found.size));
      if (!found?.isDirectory()) continue;
      // A resumed run links to the workspace of the run before it. Inside a run, the walk is only a few deep.
      if (!run && visited.has(`${found.dev} ${found.ino}`)) continue;
      visited.add(`${found.dev} ${found.ino}`);
      await walk(full, inner, run);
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

export async function piped(stream: AsyncIterable<Buffer>, name: string): Promise<InputFile> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkSize(name, (size += chunk.length), MAX_ARCHIVE_BYTES);
    chunks.push(chunk);
  }
  return { path: name, size, chosen: true, read: () => Promise.resolve(Buffer.concat(chunks)) };
}

async function explained<Value>(shown: string, action: Promise<Value>): Promise<Value> {
  try {
    return await action;
  } catch (cause) {
    const reason = REASONS.get(errorCode(cause) ?? "");
    throw reason ? new Refusal("invalid", `${shown} ${reason}`, { cause }) : cause;
  }
}
