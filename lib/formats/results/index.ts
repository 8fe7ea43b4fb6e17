import { isRefusal, Refusal } from "@/lib/contracts/errors";
import type { ReadResults } from "@/lib/contracts/results";
import { printable } from "../wording";
import type { InputFile, ReadOptions } from "./input";
import { checkSize, MAX_ARCHIVE_BYTES } from "./limits";
import { withoutSecrets } from "./secrets";
import { namedAsLog, namedAsVerifierOutput, shapeOf } from "./sniff";
import { readTable } from "./table";

export type { InputFile, ReadOptions } from "./input";

/** Reads a table, Harbor jobs, Inspect logs or METR runs, loose or in archives. It runs in a browser too. */
export async function readResults(files: InputFile[], options: ReadOptions = {}): Promise<ReadResults> {
  try {
    const { results, notices } = await read(files, options);
    return { results, notices: notices.map(safe) };
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.code, safe(error.message)) : error;
  }
}

async function read(files: InputFile[], options: ReadOptions): Promise<ReadResults> {
  const [only] = files;
  if (only && files.length === 1) {
    checkSize(only.path, only.size, MAX_ARCHIVE_BYTES);
    const bytes = await only.read();
    const { entry, metric, format = "table" } = options;
    const asked = entry !== undefined || metric !== undefined || format !== "table";
    const plain = !asked && !namedAsLog(only.path) && !namedAsVerifierOutput(only.path);
    // One table is the commonest input and can be large, so it loads no other reader and is not merged.
    if (plain && shapeOf(bytes) === "table") return readTable(bytes, only.path);
    files = [{ path: only.path, size: only.size, read: () => Promise.resolve(bytes) }];
  }
  const { readFiles } = await import("./read-files");
  return readFiles(files, options);
}

/** A file's name can hold a key or a terminal's control codes as well as its content can. */
const safe = (message: string) =>
  withoutSecrets(message).replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, printable);
