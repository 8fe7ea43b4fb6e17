import {
  copyFile,
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  realpath,
  stat,
  symlink,
} from "node:fs/promises";
import path from "node:path";
import { isJunk } from "@/lib/contracts/bundle-limits";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { isUnreadable } from "../bundle/disk";
import { isWithin } from "../paths";
import { formatBytes, quote, quoteAll } from "../wording";

const LFS_HEADER = "version https://git-lfs.github.com/spec/";
/** Git LFS's own limit on the size of a pointer. */
const MAX_POINTER_BYTES = 1024;
const MAX_READ_BYTES = 16 * 1024 * 1024;

export const isLfsPointer = (bytes: Uint8Array) =>
  bytes.length < MAX_POINTER_BYTES && Buffer.from(bytes).toString("latin1").startsWith(LFS_HEADER);

const refuse = (message: string, cause?: unknown) => new Refusal("invalid", message, { cause });

function onlyPointers(names: string[]): Refusal {
  const [is, its] = names.length === 1 ? ["is a Git LFS pointer", "its"] : ["are Git LFS pointers", "their"];
  return refuse(`${quoteAll(names)} ${is}, without ${its} content. Run "git lfs pull" in the checkout.`);
}

async function explained<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (hasCode(cause, "ENOENT", "ENOTDIR")) throw refuse(`The checkout has no ${quote(name)}.`, cause);
    if (isUnreadable(cause)) throw refuse(`${quote(name)} cannot be read. Check its permissions.`, cause);
    throw cause;
  }
}

/** A checkout is someone else's, and a link in it must not put the maintainer's own files into a task. */
async function locate(checkout: string, name: string): Promise<string> {
  const real = await realpath(path.join(checkout, name));
  if (isWithin(real, await realpath(checkout))) return real;
  throw refuse(`${quote(name)} leads out of the checkout. Put the file itself there.`);
}

export const existsIn = (checkout: string, name: string) =>
  stat(path.join(checkout, name)).then(
    () => true,
    () => false,
  );

/** Sorted, without hidden ones. None if there is no such folder. */
export async function foldersIn(checkout: string, name = "."): Promise<string[]> {
  const items = await readdir(path.join(checkout, name), { withFileTypes: true }).catch((error: unknown) => {
    if (isUnreadable(error)) return [];
    throw error;
  });
  return items
    .filter((item) => item.isDirectory() && !item.name.startsWith(".") && !isJunk(item.name))
    .map((item) => item.name)
    .sort();
}

export function readFrom(checkout: string, name: string, maxBytes = MAX_READ_BYTES): Promise<Uint8Array> {
  return explained(name, async () => {
    const file = await locate(checkout, name);
    const stats = await stat(file);
    if (!stats.isFile()) throw refuse(`${quote(name)} is not a file.`);
    if (stats.size > maxBytes)
      throw new Refusal("too-large", `${quote(name)} is larger than ${formatBytes(maxBytes)}.`);
    const bytes = await readFile(file);
    if (isLfsPointer(bytes)) throw onlyPointers([name]);
    return bytes;
  });
}

export interface CopyOptions {
  /** Given each path within the folder that is copied, with slashes. */
  skip?: (inner: string) => boolean;
  /** Leaves Git LFS pointers out, where they would be refused. */
  skipPointers?: boolean;
}

/** Copies a file or a folder of the checkout. `pointers` are the Git LFS pointers that were left out. */
export async function copyFrom(
  checkout: string,
  name: string,
  to: string,
  { skip, skipPointers = false }: CopyOptions = {},
): Promise<{ pointers: string[] }> {
  const from = await explained(name, () => locate(checkout, name));
  const pointers: string[] = [];

  async function copy(inner: string): Promise<void> {
    const [source, target, shown] = [
      path.join(from, inner),
      path.join(to, inner),
      path.posix.join(name, inner),
    ];
    const stats = await explained(shown, () => lstat(source));
    if (stats.isDirectory()) {
      await mkdir(target, { recursive: true });
      for (const child of (await explained(shown, () => readdir(source))).sort()) {
        const next = path.posix.join(inner, child);
        if (!isJunk(next) && !skip?.(next)) await copy(next);
      }
    } else if (stats.isSymbolicLink()) {
      const link = await readlink(source);
      if (path.isAbsolute(link) || !isWithin(path.resolve(path.dirname(source), link), path.resolve(from)))
        throw refuse(
          `${quote(shown)} is a link that leads out of ${quote(name)}. Put the file itself there.`,
        );
      await symlink(link, target);
    } else if (!stats.isFile()) throw refuse(`${quote(shown)} is a device, a named pipe or a socket.`);
    else {
      await explained(shown, async () => {
        if (stats.size < MAX_POINTER_BYTES && isLfsPointer(await readFile(source))) pointers.push(shown);
        else await copyFile(source, target);
      });
    }
  }

  await mkdir(path.dirname(to), { recursive: true });
  await copy("");
  if (pointers.length > 0 && !skipPointers) throw onlyPointers(pointers);
  return { pointers };
}
