import { existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { hashSchema } from "@/lib/contracts/common";
import type { BlobStore } from ".";

/** The caller must hold the lock on a folder that contains `root`, as this empties the scratch folder. */
export async function openDiskBlobs(root: string): Promise<BlobStore> {
  const scratchDir = path.join(root, "scratch");
  await rm(scratchDir, { recursive: true, force: true });
  await mkdir(scratchDir, { recursive: true, mode: 0o700 });
  const doubtDir = path.join(root, "doubted");
  await mkdir(doubtDir, { recursive: true, mode: 0o700 });
  const doubtOf = (sha256: string) => path.join(doubtDir, hashSchema.parse(sha256));
  const locate = (sha256: string) => path.join(root, hashSchema.parse(sha256).slice(0, 2), sha256);

  return {
    scratchDir,
    async put(file, sha256) {
      const target = locate(sha256);
      await sync(file);
      if (await mkdir(path.dirname(target), { recursive: true })) await sync(root);
      await rename(file, target);
      await sync(path.dirname(target));
    },
    has: (sha256) => Promise.resolve(existsSync(locate(sha256))),
    remove: (sha256) => rm(locate(sha256), { force: true }),
    doubt: (sha256) => writeFile(doubtOf(sha256), ""),
    clearDoubt: (sha256) => rm(doubtOf(sha256), { force: true }),
    doubted: async () => (await readdir(doubtDir)).filter((name) => hashSchema.safeParse(name).success),
    async get(sha256) {
      return (await open(locate(sha256))).createReadStream();
    },
  };
}

async function sync(file: string): Promise<void> {
  const handle = await open(file);
  try {
    await handle.sync();
  } finally {
    await handle.close();
  }
}
