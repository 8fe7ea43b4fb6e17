import { isJunk } from "@/lib/contracts/bundle-limits";

/** Every file in or under these, but for junk. `checkCount` may throw to end the search. */
export async function droppedFiles(tops: FileSystemEntry[], checkCount: (files: number) => void) {
  const found: { path: string; file: File }[] = [];
  async function gather(entries: FileSystemEntry[], prefix: string): Promise<void> {
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (isJunk(path)) continue;
      if (entry.isDirectory) await gather(await childrenOf(entry), `${path}/`);
      else {
        const file = await new Promise<File>((resolve, reject) =>
          (entry as FileSystemFileEntry).file(resolve, reject),
        );
        checkCount(found.push({ path, file }));
      }
    }
  }
  await gather(tops, "");
  return found;
}

export async function childrenOf(folder: FileSystemEntry): Promise<FileSystemEntry[]> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const children: FileSystemEntry[] = [];
  // A read gives at most 100 of them.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) return children;
    children.push(...batch);
  }
}
