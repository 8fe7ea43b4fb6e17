import { type BigIntStats, constants, existsSync, lstatSync, readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import path from "node:path";
import { formatBytes } from "@/lib/contracts/amounts";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { UNPRINTABLE } from "@/lib/contracts/common";
import { hasCode } from "@/lib/contracts/errors";
import { MAX_PATH_CHARS } from "@/lib/contracts/graders/rubric";
import { isSource, NOT_ITS_OWN } from "@/lib/formats/file-kinds";
import { stepPacer } from "../../files/entries";

const ENVIRONMENT_MARKS = ["pyvenv.cfg", "conda-meta"];

const ABOUT_SOURCE = /\.(md|txt|rst|json|jsonnet|ya?ml|toml|ini|cfg|conf|config|gin)$|(^|\/)readme$/i;

/** Source, settings and documents, but no tables or logs. */
export const isCode = (file: string) => isSource(file) || ABOUT_SOURCE.test(file);

const shallowFirst = (a: string, b: string) =>
  a.split("/").length - b.split("/").length || (a < b ? -1 : a > b ? 1 : 0);

/** A folder's own plain files, by their paths in it. No link is followed, so nothing may be running in it. */
export async function plainFilesIn(root: string): Promise<Map<string, BigIntStats>> {
  const found: [string, BigIntStats][] = [];
  const pace = stepPacer();
  const pending = [""];
  for (let inner = pending.pop(); inner !== undefined; inner = pending.pop()) {
    await pace();
    const file = path.join(root, inner);
    try {
      const stats = lstatSync(file, { bigint: true });
      if (stats.isFile() && inner) found.push([inner, stats]);
      if (!stats.isDirectory() || (inner && isForeign(file))) continue;
      // Names that are not UTF-8 can all read as one that is, which would be walked again for each at every level.
      for (const name of new Set(readdirSync(file))) {
        const child = path.posix.join(inner, name);
        if (canBeNamed(child)) pending.push(child);
      }
    } catch (error) {
      // A name that is not UTF-8 reads as one that does not exist.
      if (!hasCode(error, "ENOENT", "ENAMETOOLONG")) throw error;
    }
  }
  return new Map(found.sort(([a], [b]) => shallowFirst(a, b)));
}

const isForeign = (dir: string) =>
  NOT_ITS_OWN.test(path.basename(dir)) || ENVIRONMENT_MARKS.some((mark) => existsSync(path.join(dir, mark)));

const canBeNamed = (inner: string) =>
  inner === inner.trim() &&
  !UNPRINTABLE.test(inner) &&
  Buffer.byteLength(inner) < MAX_PATH_CHARS / 2 &&
  inner.split("/").length < WORKSPACE_LIMITS.maxDepth;

export const gapOf = (bytes: number) => `\n[${formatBytes(bytes)} left out here]\n`;

/** Where a text's lines stop being countable. */
export const GAP = /\n\[[\d.]+ (?:bytes|[KMG]B) left out here\]\n/;

/** A file, or its two ends if it is longer than `maxBytes`. */
export async function readEnds(file: string, maxBytes: number): Promise<Buffer> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = await handle.stat();
    const read = async (position: number, length: number) => {
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    };
    if (size <= maxBytes) return await read(0, size);
    const half = Math.floor(maxBytes / 2);
    return Buffer.concat([
      await read(0, half),
      Buffer.from(gapOf(size - 2 * half)),
      await read(size - half, half),
    ]);
  } finally {
    await handle.close();
  }
}

/** Git's own test. */
export const isBinary = (bytes: Buffer) => bytes.subarray(0, 8000).includes(0);

/** More than any one file's share of a prompt. */
const MAX_TEXT_BYTES = 1024 * 1024;

/** Null if it is not text. */
export async function readTextEnds(file: string): Promise<string | null> {
  const bytes = await readEnds(file, MAX_TEXT_BYTES);
  return isBinary(bytes) ? null : new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}
