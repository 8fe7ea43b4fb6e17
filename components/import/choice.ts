import { checkFileCount, readInBrowser, type ChosenFile } from "@/lib/client/read-files";
import { counted } from "@/lib/contracts/amounts";
import { droppedFiles } from "../ui/dropped-files";
import type { Picked } from "../ui/drop-zone";

export function namePicked({ entries, files }: Picked): string {
  const tops = new Set(
    entries.length > 0
      ? entries.map(({ name, isDirectory }) => (isDirectory ? `${name}/` : name))
      : files.map(({ name, webkitRelativePath }) => webkitRelativePath.replace(/\/.*/s, "/") || name),
  );
  return tops.size === 1 ? [...tops].join() : counted(tops.size, "item");
}

async function filesOf({ entries, files }: Picked): Promise<ChosenFile[]> {
  if (entries.length === 0)
    return files.map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return droppedFiles(entries, (count) => checkFileCount("What was dropped", count));
}

export async function readPicked(
  { picked, entry, metric }: { picked: Picked; entry: string; metric: string },
  signal: AbortSignal,
) {
  const options = { entry: entry.trim() || undefined, metric: metric.trim() || undefined };
  return readInBrowser("results", { files: await filesOf(picked), options }, signal);
}

export const readReferences = (file: File, signal: AbortSignal) =>
  readInBrowser("references", { path: file.name, file }, signal);
