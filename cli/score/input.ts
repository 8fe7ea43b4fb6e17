import { statSync } from "node:fs";
import { Refusal } from "@/lib/contracts/errors";
import type { InputFile } from "@/lib/formats/results";
import { checkSize } from "@/lib/formats/results/limits";
import { MAX_TABLE_BYTES } from "@/lib/formats/table/sheet";
import { filesAt } from "../results/input-files";

export const STDIN = "-";

async function readStdin(): Promise<InputFile> {
  const path = "stdin";
  if (process.stdin.isTTY)
    throw new Refusal("invalid", "Nothing is piped in. Give a file's path in place of -.");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    checkSize(path, (size += chunk.length), MAX_TABLE_BYTES);
    chunks.push(chunk);
  }
  return { path, size, read: () => Promise.resolve(Buffer.concat(chunks)) };
}

export const sourcesAt = async (path: string) => (path === STDIN ? [await readStdin()] : filesAt(path));

export async function tableAt(path: string): Promise<InputFile> {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal("invalid", `${path} is a folder. Give the table itself.`);
  }
  const file = (await sourcesAt(path))[0]!;
  checkSize(file.path, file.size, MAX_TABLE_BYTES);
  return file;
}
