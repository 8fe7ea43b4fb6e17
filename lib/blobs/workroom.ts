import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { hashSchema } from "@/lib/contracts/common";
import type { Workroom } from ".";

export const OWNER_NOTE = "owner.json";

export const isBlobName = (name: string) => hashSchema.safeParse(name).success;

/** Below the store's root, in a folder and a bucket alike, so that either can be copied to the other. */
export const blobPath = (sha256: string) => `${hashSchema.parse(sha256).slice(0, 2)}/${sha256}`;

/** The caller must hold the lock on a folder that contains `root`, as this empties the scratch folder. */
export async function openWorkroom(root: string): Promise<Workroom> {
  const scratchDir = path.join(root, "scratch");
  await rm(scratchDir, { recursive: true, force: true });
  await mkdir(scratchDir, { recursive: true, mode: 0o700 });
  const doubtDir = path.join(root, "doubted");
  await mkdir(doubtDir, { recursive: true, mode: 0o700 });
  const doubtOf = (sha256: string) => path.join(doubtDir, hashSchema.parse(sha256));

  return {
    scratchDir,
    doubt: (sha256) => writeFile(doubtOf(sha256), ""),
    clearDoubt: (sha256) => rm(doubtOf(sha256), { force: true }),
    doubted: async () => (await readdir(doubtDir)).filter(isBlobName),
  };
}
