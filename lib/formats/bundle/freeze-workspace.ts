import type { Dirent } from "node:fs";
import { lstat, readlink } from "node:fs/promises";
import { join, posix, resolve } from "node:path";
import { quoteAll } from "../wording";
import { BundleQuota } from "./budget";
import { isUnreadable, listFolder, spoolFile } from "./disk";
import { freeze } from "./freeze";
import { isUsableTarget, pathProblem } from "./paths";
import { BundleTree } from "./tree";
import type { Attributes, FrozenBundle, Item, ScratchOptions } from "./types";

/**
 * Freezes what an agent left, once all its processes have ended. Nothing that it can leave is an error, except
 * too much. Empty folders are kept, though not hashed: git, for one, needs some of its own. `mount` is where
 * the sandbox showed it.
 */
export function freezeWorkspace(
  dir: string,
  { scratchDir, limits }: ScratchOptions,
  mount = "/app",
): Promise<FrozenBundle> {
  const root = resolve(dir);
  return freeze({ scratchDir, maxArchiveBytes: limits.maxUploadBytes, naming: "exact" }, async (spool) => {
    const budget = new BundleQuota(limits, "The agent must leave less in its workspace.");
    const items = new Map<string, Item>();
    const dropped = new Dropped();

    async function walk(folder: string, prefix: string): Promise<void> {
      for (const entry of await listFolder(folder, prefix, budget)) {
        const path = prefix + entry.name;
        const reason = await take(entry, join(folder, entry.name), path).catch(whyUnreadable);
        if (reason) dropped.add(reason, path);
      }
    }

    /** Returns why it was left out, if it was. */
    async function take(entry: Dirent, file: string, path: string): Promise<string | null> {
      const problem = pathProblem(path, limits, "exact");
      if (problem) return `the path ${problem}`;
      if (entry.isDirectory()) {
        budget.addFolder(path);
        items.set(path, { kind: "folder", path, modifiedSec: (await attributesOf(file)).modifiedSec });
        await walk(file, `${path}/`);
      } else if (entry.isSymbolicLink()) {
        const target = relativeTarget(path, await readlink(file), [mount, root]);
        if (!isUsableTarget(target, limits)) return "the link's target is too long or unreadable";
        budget.addFile(path, 0);
        items.set(path, { kind: "link", path, target });
      } else {
        const item = entry.isFile() ? await spoolFile(file, path, spool, budget) : null;
        if (!item) return "it is a device, a named pipe or a socket";
        items.set(path, { ...item, ...(await attributesOf(file)) });
      }
      return null;
    }

    async function takeRoot(): Promise<string | null> {
      if (!(await lstat(root)).isDirectory()) return "it is no longer a folder";
      await walk(root, "");
      return null;
    }

    const rootProblem = await takeRoot().catch(whyUnreadable);
    if (rootProblem) dropped.add(rootProblem, ".");

    // A link that passes through a dropped one fails the same test, so one pass is enough.
    const tree = BundleTree.of([...items.values()], "exact");
    for (const item of items.values()) {
      const problem = item.kind === "link" ? tree.linkProblem(item) : null;
      if (!problem) continue;
      items.delete(item.path);
      dropped.add(
        problem === "outside" ? "the link leads outside it" : "the link leads round a loop",
        item.path,
      );
    }
    return { items: [...items.values()], notices: dropped.notices() };
  });
}

async function attributesOf(file: string): Promise<Attributes> {
  const { mode, mtimeMs } = await lstat(file);
  return { mode: mode & 0o777, modifiedSec: mtimeMs / 1000 };
}

function whyUnreadable(error: unknown): string {
  if (isUnreadable(error)) return "it cannot be read";
  throw error;
}

function relativeTarget(path: string, target: string, mounts: string[]): string {
  const mount = mounts.find((each) => target === each || target.startsWith(`${each}/`));
  if (mount === undefined) return target;
  // The rest is kept as written: ".." after another link cannot be simplified away.
  const rest = target.slice(mount.length).replace(/^\/+/, "");
  const up = posix.relative(`/${posix.dirname(path)}`, "/");
  return [up, rest].filter((part) => part !== "").join("/") || ".";
}

/** One notice for each reason, however many paths share it. */
class Dropped {
  private readonly byReason = new Map<string, { paths: string[]; count: number }>();

  add(reason: string, path: string): void {
    const group = this.byReason.get(reason) ?? { paths: [], count: 0 };
    if (++group.count <= 5) group.paths.push(path);
    this.byReason.set(reason, group);
  }

  notices(): string[] {
    return [...this.byReason].map(
      ([reason, { paths, count }]) =>
        `Left out of the workspace, because ${reason}: ${quoteAll(paths, count)}.`,
    );
  }
}
