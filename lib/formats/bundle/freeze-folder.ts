import { readlink, realpath } from "node:fs/promises";
import { join } from "node:path";
import { isJunk } from "@/lib/contracts/bundle-limits";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { quote } from "../wording";
import { BundleQuota } from "./budget";
import { isUnreadable, listFolder, spoolFile } from "./disk";
import { freeze } from "./freeze";
import { checkPath, linkTarget, specialFile } from "./paths";
import { stripToRoot } from "./root";
import type { FreezeOptions, FrozenBundle, Item } from "./types";

/** Gives the hash that an archive of the folder would get. */
export function freezeFolder(dir: string, options: FreezeOptions): Promise<FrozenBundle> {
  const { scratchDir, limits } = options;
  return freeze({ scratchDir, maxArchiveBytes: limits.maxUploadBytes }, async (spool, workDir) => {
    const budget = new BundleQuota(limits);
    const items: Item[] = [];
    // The scratch folder may lie inside the one being frozen.
    const ownDir = await realpath(workDir);

    async function walk(folder: string, prefix: string): Promise<void> {
      for (const entry of await listFolder(folder, prefix, budget)) {
        const file = join(folder, entry.name);
        const path = prefix + entry.name.normalize("NFC");
        if (isJunk(path) || file === ownDir) continue;
        checkPath(path, limits);
        try {
          if (entry.isDirectory()) {
            budget.addFolder(path);
            items.push({ kind: "folder", path });
            await walk(file, `${path}/`);
          } else if (entry.isSymbolicLink()) {
            budget.addFile(path, 0);
            items.push({ kind: "link", path, target: linkTarget(path, await readlink(file), limits) });
          } else {
            const item = entry.isFile() ? await spoolFile(file, path, spool, budget) : null;
            if (!item) throw specialFile(path, "a device, a named pipe or a socket");
            items.push(item);
          }
        } catch (error) {
          throw explain(error, path);
        }
      }
    }

    try {
      await walk(await realpath(dir), "");
    } catch (error) {
      throw explain(error, dir);
    }
    return stripToRoot(items, options);
  });
}

function explain(cause: unknown, path: string): unknown {
  if (!isUnreadable(cause)) return cause;
  let reason = "cannot be read. Check its permissions";
  if (hasCode(cause, "ENOENT")) reason = "does not exist. Check the path";
  if (hasCode(cause, "ENOTDIR")) reason = "is not a folder. Check the path";
  return new Refusal("invalid", `${quote(path)} ${reason}.`, { cause });
}
