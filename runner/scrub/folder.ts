import { randomUUID } from "node:crypto";
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  renameSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { quoteAll } from "@/lib/formats/wording";
import { stepPacer } from "../files/entries";
import { removeTree } from "../files/remove";
import { withAccess } from "./access";
import { scrubFile } from "./file";
import { Unpacker } from "./packed";
import { type Scrubber, starOut } from "./scrubber";

const NOTICES = {
  starred: "A secret was replaced by stars in",
  named: "A secret was replaced by stars in the name or the target of",
  removed: "Left out, because it holds a secret in compressed form:",
  history: "Left out, because a secret was committed to it:",
  unknown: "Kept, but compressed in a way that could not be searched for secrets:",
  deep: "Left out, because it lies too deep to be searched for secrets:",
};

const SLASH = Buffer.from("/");
const MAX_NAME_BYTES = 255;

/** Leaves room for one more name within Linux's limit of 4,096 bytes a path. */
const MAX_FOLDER_BYTES = 3800;

/**
 * Takes secrets out of a folder's files, names and links, in place, and says what it did. No process may be writing
 * to the folder. Links are never followed, but a hard link shares its file: a copy to scrub must be a real one.
 */
export async function scrubFolder(dir: string, scrubber: Scrubber): Promise<string[]> {
  if (scrubber.isEmpty || !lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const root = Buffer.from(dir);
  const unpacker = new Unpacker(scrubber);
  const pace = stepPacer();
  const noted = new Map<keyof typeof NOTICES, { paths: string[]; count: number }>();

  function note(what: keyof typeof NOTICES, path: Buffer): void {
    const group = noted.get(what) ?? { paths: [], count: 0 };
    const name = path.toString("utf8", root.length + 1);
    if (!group.paths.includes(name) && ++group.count <= 5) group.paths.push(name);
    noted.set(what, group);
  }

  /** Null if there is no secret in it. */
  function starred(bytes: Buffer): Buffer | null {
    const matches = scrubber.find(bytes);
    if (matches.length === 0) return null;
    const copy = Buffer.from(bytes);
    for (const { start, end } of matches) starOut(copy.subarray(start, end));
    return copy;
  }

  /** The whole path is searched, because a secret with a slash in it makes folders. */
  function rename(folder: Buffer, name: Buffer): Buffer {
    const path = Buffer.concat([folder, SLASH, name]);
    const clean = starred(path.subarray(root.length + 1))?.subarray(-name.length);
    if (!clean || clean.equals(name)) return path;
    let moved = Buffer.concat([folder, SLASH, clean]);
    for (let copy = 2; lstatSync(moved, { throwIfNoEntry: false }); copy++)
      moved = Buffer.concat([folder, SLASH, clean.subarray(0, MAX_NAME_BYTES - 10), Buffer.from(`~${copy}`)]);
    renameSync(path, moved);
    note("named", moved);
    return moved;
  }

  function relink(link: Buffer): void {
    const target = starred(readlinkSync(link, "buffer"));
    if (!target) return;
    unlinkSync(link);
    symlinkSync(target, link);
    note("named", link);
  }

  /** True if a git object holds a secret. Its whole repository then goes, which would be broken without it. */
  async function take(path: Buffer, inRepository: boolean): Promise<boolean> {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) relink(path);
    if (stats.isDirectory()) return takeFolder(path, inRepository);
    if (!stats.isFile() || stats.size === 0) return false;

    const { changed, inside } = await scrubFile(path, stats.size, scrubber, unpacker);
    if (changed) note("starred", path);
    if (inside === "unknown") note("unknown", path);
    if (inside !== "secret") return false;
    if (inRepository && path.includes("/objects/", root.length)) return true;
    unlinkSync(path);
    note("removed", path);
    return false;
  }

  async function takeFolder(folder: Buffer, inRepository: boolean): Promise<boolean> {
    const deep = folder.length > MAX_FOLDER_BYTES;
    const repository = folder !== root && folder.toString("latin1").endsWith(".git");
    const tainted = deep || (await withAccess(folder, 0o700, () => walk(folder, inRepository || repository)));
    if (!deep && !(tainted && repository)) return tainted;
    await removeDeep(folder);
    note(deep ? "deep" : "history", folder);
    return false;
  }

  /** Removing needs room for longer paths, so the folder is first moved to the top. */
  async function removeDeep(folder: Buffer): Promise<void> {
    const moved = Buffer.concat([root, Buffer.from(`/${randomUUID()}`)]);
    chmodSync(folder, 0o700);
    renameSync(folder, moved);
    await removeTree(moved);
  }

  async function walk(folder: Buffer, inRepository: boolean): Promise<boolean> {
    for (const name of readdirSync(folder, { encoding: "buffer" }).sort((a, b) => a.compare(b))) {
      await pace();
      if (await take(rename(folder, name), inRepository)) return true;
    }
    return false;
  }

  await takeFolder(root, false);
  return [...noted].map(([what, { paths, count }]) => `${NOTICES[what]} ${quoteAll(paths, count)}.`);
}
