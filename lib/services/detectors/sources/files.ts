import type { FileHandle } from "node:fs/promises";
import { eq } from "drizzle-orm";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { bundles } from "@/lib/db";
import { isSource, NOT_ITS_OWN } from "@/lib/formats/file-kinds";
import type { Context } from "../../context";
import { pacer } from "../../jobs/pace";
import { readExcerpt } from "../../workspaces/excerpt";
import { borrow } from "../../workspaces/locate";
import { eachLeaf, type StoredLeaf, type StoredFile, type Tree } from "../../workspaces/tree";
import type { Unpacked } from "../../workspaces/unpack";
import type { Passage, PassagePlace } from "../rules/dossier";
import { SCAN_LIMITS } from "./source";

const RECORD = /\.(log|out|txt|json|jsonl|csv|tsv|ya?ml|md|tex)$|(^|\/)[^.]+$/i;

export interface Opened {
  contents: FileHandle;
  file: StoredFile;
}

export interface Candidate extends Opened {
  place: Extract<PassagePlace, { path: string }>;
  before?: Opened;
}

/** All but what tools and installed packages keep. */
export const ownLeaves = <Leaf>(root: Tree<Leaf, unknown>) =>
  eachLeaf(root, (name, { leaves }) => !NOT_ITS_OWN.test(name) && !leaves.has("pyvenv.cfg"));

export const isFile = (stored: StoredLeaf | undefined) => stored?.kind === "file";

export async function borrowBundle(ctx: Context, hash: string) {
  const [bundle] = await ctx.db.select().from(bundles).where(eq(bundles.hash, hash));
  if (!bundle) throw new Refusal("not-found", "The portal no longer has its files.");
  return borrow(ctx, { ...bundle, kind: "task" });
}

/** The files of an archive, each with the place that `placeOf` gives it, or left out if it gives none. */
export function* filesOf(
  { root, contents }: Pick<Unpacked, "root" | "contents">,
  placeOf: (path: string) => Candidate["place"] | false,
): Generator<Candidate> {
  for (const [path, file] of ownLeaves(root)) {
    const place = placeOf(path);
    if (place && isFile(file)) yield { place, contents, file };
  }
}

export const openedText = ({ contents, file }: Opened, part: "beginning" | "end" = "beginning") =>
  readExcerpt(contents, file, part, Infinity);

/** Code comes before records, and small files before large ones, so that a mass of data hides neither. */
export async function readCandidates(candidates: Iterable<Candidate>, maxBytes: number) {
  const pause = pacer();
  const chosen: (Candidate & { code: boolean })[] = [];
  for (const candidate of candidates) {
    const code = isSource(candidate.place.path);
    if (code || RECORD.test(candidate.place.path)) chosen.push({ ...candidate, code });
    await pause();
  }
  chosen.sort((a, b) => Number(b.code) - Number(a.code) || a.file.bytes - b.file.bytes);
  const passages: Passage[] = [];
  let [room, unread, cut] = [maxBytes, Math.max(chosen.length - SCAN_LIMITS.files, 0), 0];
  for (const { code, place, before, ...opened } of chosen.slice(0, SCAN_LIMITS.files)) {
    const bytes = Math.min(opened.file.bytes, SCAN_LIMITS.passageBytes);
    if (bytes > room) {
      unread++;
      continue;
    }
    // A log's results are at its end.
    const part = code ? "beginning" : "end";
    const { text, partial } = await openedText(opened, part);
    await pause();
    if (text === null) continue;
    room -= bytes;
    if (partial) cut++;
    const given = (before && (await openedText(before, part)).text) ?? undefined;
    passages.push({ role: code ? "code" : "record", place, text, before: given, tail: partial && !code });
  }
  const gaps = [
    cut > 0 &&
      `Of ${counted(cut, "long file")}, only ${formatBytes(SCAN_LIMITS.passageBytes)} each was read.`,
    unread > 0 && `There was no room to read ${counted(unread, "file")}.`,
  ];
  return { passages, gaps };
}
