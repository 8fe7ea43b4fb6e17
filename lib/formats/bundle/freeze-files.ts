import { Readable } from "node:stream";
import { freeze } from "./freeze";
import { checkPath } from "./paths";
import type { FrozenBundle, Item, ScratchOptions } from "./types";

/** For a bundle that the portal makes itself. It gets the hash that a folder of these files would. */
export function freezeFiles(
  files: ReadonlyMap<string, Uint8Array>,
  { scratchDir, limits }: ScratchOptions,
): Promise<FrozenBundle> {
  return freeze({ scratchDir, maxArchiveBytes: limits.maxUploadBytes }, async (spool) => {
    const items: Item[] = [];
    for (const [path, content] of files) {
      checkPath(path, limits);
      items.push(await spool.append(path, Readable.from([content])));
    }
    return { items, notices: [] };
  });
}
