import { randomBytes } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import path from "node:path";
import type { BackupSummary } from "@/lib/contracts/backup";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import { readBackup } from "@/lib/formats/backup/read";
import type { Chunks } from "@/lib/formats/bundle/types";
import { onInterrupt } from "../interrupt";
import { withProgress } from "./progress";
import { mayReplace } from "./replace";

export type SavedBackup = BackupSummary & { bytes: number; file: string };
export type Save = (bytes: Chunks) => Promise<SavedBackup>;

/** It is read back as it passes, so one that breaks off is never taken for a whole one. */
async function copy(source: Chunks, write: (chunk: Uint8Array) => Promise<unknown>) {
  let bytes = 0;
  async function* written() {
    for await (const chunk of withProgress(source, "Saved")) {
      await write(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  }
  const summary = await readBackup(written(), "The backup");
  if (summary.contents.blobs > 0 || summary.contents.lost.count === 0) return { ...summary, bytes };
  throw new Refusal(
    "conflict",
    "The file store has none of the files that the database names, so this is no backup. Set ASSAY_DATA_DIR and the ASSAY_S3_ settings as the portal has them.",
  );
}

const cannotWrite = (where: string) => (cause: unknown) => {
  throw new Refusal("conflict", `Cannot write the backup to ${where}: ${messageOf(cause)}.`, { cause });
};

function toStdout(chunk: Uint8Array): Promise<void> {
  return new Promise<void>((resolve, reject) => {
    process.stdout.write(chunk, (error) => (error ? reject(error) : resolve()));
  }).catch(cannotWrite("the standard output"));
}

/**
 * Lets `work` save a backup as `file`, which appears only once it is whole and on disk. Only its owner may read it.
 * Where the backup that is there may have the last copy of a lost file, the new one gets a name beside it.
 */
export async function savingTo<Result>(file: string, force: boolean, work: (save: Save) => Promise<Result>) {
  if (file === "-") {
    if (process.stdout.isTTY)
      throw new Refusal("invalid", "A backup is not text. Name a file, or pipe it on.");
    return work(async (source) => ({ ...(await copy(source, toStdout)), file }));
  }
  const there = statSync(file, { throwIfNoEntry: false });
  if (there && !there.isFile())
    throw new Refusal("invalid", `${file} is not a plain file. Name one, or - for the standard output.`);
  if (there?.size && !force)
    throw new Refusal("invalid", `${file} exists. Name another file, or add --force.`);

  const beside = `${file}.${randomBytes(4).toString("hex")}`;
  const draft = `${beside}.partial`;
  const discard = () => rmSync(draft, { force: true });
  const handle = await open(draft, "wx", 0o600).catch((cause: unknown) => {
    throw new Refusal("invalid", `Cannot write ${file}: ${messageOf(cause)}.`, { cause });
  });
  async function keep(name: string): Promise<void> {
    await handle.sync();
    await rename(draft, name);
    const folder = await open(path.dirname(file));
    await folder.sync().finally(() => folder.close());
  }
  try {
    return await onInterrupt(discard, () =>
      work(async (source) => {
        const saved = await copy(source, (chunk) => handle.appendFile(chunk).catch(cannotWrite(file)));
        const name = !there?.size || (await mayReplace(file, saved)) ? file : `${beside}.incomplete`;
        await keep(name).catch(cannotWrite(name));
        return { ...saved, file: name };
      }),
    );
  } finally {
    await handle.close();
    discard();
  }
}
