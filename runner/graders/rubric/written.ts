import type { BigIntStats } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { MB } from "@/lib/contracts/amounts";
import { REPRODUCE_LOG } from "@/lib/contracts/graders/rubric";
import { sha256OfFile } from "@/lib/formats/file-digest";
import { isSource } from "@/lib/formats/file-kinds";
import { type Scrubber, scrubFolder, scrubJson } from "../../scrub";
import { isBinary, plainFilesIn, readEnds } from "./files";
import type { Exhibit } from "./submission";

const MAX_FILES = 10_000;
const MAX_FILE_BYTES = 4 * MB;
/** Texts and other files each have this much, so that checkpoints cannot crowd out the tables. */
const MAX_BYTES_OF_A_KIND = 128 * MB;

const LIST = "written.json";
const FILES = "files";

const listSchema = z.array(z.object({ path: z.string(), bytes: z.number(), unchanged: z.boolean() }));
type Written = z.infer<typeof listSchema>[number];

/**
 * The files of `copy` that were made or written since `before` was listed, shallow ones first. A script can set a
 * file's time of writing, but not its inode's time of change, so no change to its bytes goes unseen.
 */
export async function findWritten(original: string, copy: string, before: Map<string, BigIntStats>) {
  const written: Written[] = [];
  for (const [inner, now] of await plainFilesIn(copy)) {
    const was = before.get(inner);
    const untouched = was?.ino === now.ino && was.mtimeNs === now.mtimeNs;
    if (inner === REPRODUCE_LOG || now.size === 0n || (untouched && was.ctimeNs === now.ctimeNs)) continue;
    const unchanged =
      was?.size === now.size &&
      (await sha256OfFile(path.join(original, inner))) === (await sha256OfFile(path.join(copy, inner)));
    // Only its mode was changed.
    if (!(unchanged && untouched)) written.push({ path: inner, bytes: Number(now.size), unchanged });
  }
  return written;
}

/**
 * Keeps the two ends of a long text, and only the name of another long file. Gives notices of what was scrubbed.
 * The list is scrubbed value by value: a lab chooses its secrets, and stars over its bytes could leave it unreadable.
 */
export async function keepWritten(
  copy: string,
  written: Written[],
  into: string,
  scrubber: Scrubber,
): Promise<string[]> {
  const listed = written
    .toSorted((a, b) => Number(isSource(a.path)) - Number(isSource(b.path)))
    .slice(0, MAX_FILES);
  const room = { text: MAX_BYTES_OF_A_KIND, binary: MAX_BYTES_OF_A_KIND };
  await mkdir(path.join(into, FILES));
  for (const { path: inner, bytes } of listed) {
    const source = path.join(copy, inner);
    const kind = isBinary(await readEnds(source, 16_000)) ? "binary" : "text";
    if ((kind === "binary" && bytes > MAX_FILE_BYTES) || room[kind] < Math.min(bytes, MAX_FILE_BYTES))
      continue;
    const content = await readEnds(source, MAX_FILE_BYTES);
    room[kind] -= content.length;
    await mkdir(path.dirname(path.join(into, FILES, inner)), { recursive: true });
    await writeFile(path.join(into, FILES, inner), content);
  }
  await writeFile(path.join(into, LIST), JSON.stringify(scrubJson(listed, scrubber)));
  return scrubFolder(path.join(into, FILES), scrubber);
}

/** Reads what `keepWritten` made. */
export async function readWritten(dir: string): Promise<Exhibit[]> {
  const kept = await plainFilesIn(path.join(dir, FILES));
  return listSchema
    .parse(JSON.parse(await readFile(path.join(dir, LIST), "utf8")))
    .map((entry) => ({ ...entry, file: kept.has(entry.path) ? path.join(dir, FILES, entry.path) : null }));
}
