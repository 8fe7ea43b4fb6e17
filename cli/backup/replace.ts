import { createReadStream } from "node:fs";
import type { BackupSummary } from "@/lib/contracts/backup";
import { readBackup } from "@/lib/formats/backup/read";

/** Whether `file` is known to hold none of the files that a newer backup lacks. */
export async function mayReplace(file: string, { contents: { lost } }: BackupSummary): Promise<boolean> {
  if (lost.count === 0) return true;
  if (lost.first.length < lost.count) return false;
  // One that cannot be read here may be encrypted, or of a later format.
  const old = await readBackup(createReadStream(file), file).catch(() => null);
  return old !== null && lost.first.every((blob) => old.contents.lost.first.includes(blob));
}
