import path from "node:path";
import { formatCount } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { HARBOR_RESULT } from "@/lib/formats/results/harbor-folders";
import type { InputFile } from "@/lib/formats/results/input";
import { checkSize } from "@/lib/formats/results/limits";
import { readReferenceTable } from "@/lib/formats/results/reference-table";
import { MAX_TABLE_BYTES } from "@/lib/formats/table/sheet";
import { notice } from "../terminal/output";
import { pacedNotice } from "../terminal/progress";
import { fileAt, filesAt, piped } from "./input-files";

const STDIN = "-";

function readStdin(): Promise<InputFile> {
  if (process.stdin.isTTY)
    throw new Refusal("invalid", "Nothing is piped in. Give a file's path in place of -.");
  return piped(process.stdin, "stdin");
}

export const sourceAt = async (target: string) => (target === STDIN ? readStdin() : fileAt(target));

/** The files at these paths. Where two would go by one name, all are named with their folders. */
export async function sourcesAt(targets: readonly string[]): Promise<InputFile[]> {
  const found: { target: string; files: InputFile[] }[] = [];
  for (const target of new Set(targets))
    found.push({ target, files: target === STDIN ? [await readStdin()] : await filesAt(target) });
  const distinct = new Set(found.map(({ files }) => files[0]!.path.split("/")[0])).size === found.length;
  const named = found.flatMap(({ target, files }) => {
    if (distinct) return files;
    const above = path.basename(target) === HARBOR_RESULT ? "../.." : "..";
    return files.map((file) => ({ ...file, path: path.posix.join(target, above, file.path) }));
  });
  return withProgress(named);
}

function withProgress(files: InputFile[]): InputFile[] {
  const tell = pacedNotice();
  return files.map((file, index) => ({
    ...file,
    read() {
      tell(`Reading file ${formatCount(index + 1)} of ${formatCount(files.length)}.`);
      return file.read();
    },
  }));
}

export async function referencesAt(target: string, results: readonly string[]) {
  if (target === STDIN && results.includes(STDIN))
    throw new Refusal("invalid", "Only one of the results and --reference can come from stdin.");
  const file = await sourceAt(target);
  checkSize(file.path, file.size, MAX_TABLE_BYTES);
  const { rows, notices } = readReferenceTable(await file.read(), file.path);
  notices.forEach(notice);
  return rows;
}
