import { existsSync, statSync } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import type { BlobStore } from ".";
import { blobPath, isBlobName, openWorkroom, OWNER_NOTE } from "./workroom";

/** The caller must hold the lock on a folder that contains `root`, as this empties the scratch folder. */
export async function openDiskBlobs(root: string): Promise<BlobStore> {
  const workroom = await openWorkroom(root);
  const locate = (sha256: string) => path.join(root, blobPath(sha256));
  const ownerFile = path.join(root, OWNER_NOTE);

  async function moveIn(file: string, target: string): Promise<void> {
    await sync(file);
    if (await mkdir(path.dirname(target), { recursive: true })) await sync(root);
    await rename(file, target);
    await sync(path.dirname(target));
  }

  return {
    ...workroom,
    kind: "disk",
    place: root,
    stage: (file) => sync(file),
    put: async (file, sha256) => moveIn(file, locate(sha256)),
    has: (sha256) => Promise.resolve(existsSync(locate(sha256))),
    size: (sha256) => Promise.resolve(statSync(locate(sha256), { throwIfNoEntry: false })?.size ?? null),
    remove: (sha256) => rm(locate(sha256), { force: true }),
    async get(sha256) {
      return (await open(locate(sha256))).createReadStream();
    },
    async *list(after = "") {
      const folders = (await readdir(root)).filter((name) => /^[0-9a-f]{2}$/.test(name));
      for (const folder of folders.filter((name) => name >= after.slice(0, 2)).sort()) {
        for (const sha256 of (await readdir(path.join(root, folder))).sort()) {
          if (sha256 <= after || !isBlobName(sha256) || !sha256.startsWith(folder)) continue;
          const found = statSync(locate(sha256), { throwIfNoEntry: false });
          if (found?.isFile()) yield { sha256, bytes: found.size, storedAt: found.mtime };
        }
      }
    },
    abortUploads: () => Promise.resolve(0),
    readOwner: async () => (existsSync(ownerFile) ? readFile(ownerFile, "utf8") : null),
    async writeOwner(text, { replace }) {
      if (!replace && existsSync(ownerFile)) return;
      const draft = path.join(workroom.scratchDir, OWNER_NOTE);
      await writeFile(draft, text);
      await moveIn(draft, ownerFile);
    },
    close: () => undefined,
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
