import { formatPatch, structuredPatch, type StructuredPatch } from "diff";
import { formatCount } from "@/lib/contracts/amounts";
import type { DiffView, Hunk } from "@/lib/contracts/api/run-files";
import { textOf } from "./text";

/** A larger file is not compared line by line. */
export const DIFF_BYTES = 2 * 1024 * 1024;
export const SHOWN_LINES = 3000;
const SHOWN_CHARS = 512 * 1024;
/** The work grows with the square of this. */
export const MAX_EDITS = 4000;
const JOB_MS = 5000;

/** Null if the search for matching lines passed its limits. */
function alignedHunks(before: string, after: string, deadline: number): Hunk[] | null {
  if (before === after) return [];
  if (before === "" || after === "") return replacement(before, after);
  const limits = { context: 3, maxEditLength: MAX_EDITS, timeout: deadline - performance.now() };
  if (limits.timeout <= 0) return null;
  return structuredPatch("", "", before, after, undefined, undefined, limits)?.hunks ?? null;
}

/** Every old line goes, and every new one comes: longer than need be, but always right. */
function replacement(before: string, after: string): Hunk[] {
  const [gone, come] = [marked(before, "-"), marked(after, "+")];
  const lines = gone.lines.concat(come.lines);
  return [{ oldStart: 1, oldLines: gone.count, newStart: 1, newLines: come.count, lines }];
}

function marked(text: string, sign: string) {
  const lines = text.split("\n").map((line) => sign + line);
  if (lines.at(-1) === sign) return { count: lines.length - 1, lines: lines.slice(0, -1) };
  return { count: lines.length, lines: lines.concat("\\ No newline at end of file") };
}

/** Contents cross to the worker as Latin-1, which keeps every byte. */
export function diffForReading(sides: {
  before: string;
  after: string;
}): Pick<DiffView, "hunks" | "notices"> {
  const [before, after] = [sides.before, sides.after].map((side) => textOf(Buffer.from(side, "latin1")));
  if (!before || !after) return { hunks: [], notices: ["It is not text, so it has no lines to compare."] };
  const aligned = alignedHunks(before.text, after.text, performance.now() + JOB_MS);
  const { hunks, left } = shorten(aligned ?? replacement(before.text, after.text));
  const notices = [
    (before.guessed || after.guessed) && "It is not UTF-8, so it was read as Windows-1252.",
    !aligned && "Too much changed to match the lines up, so it is shown as replaced whole.",
    aligned?.length === 0 && sides.before !== sides.after && "Only its line ends or its encoding changed.",
    left > 0 && `The last ${formatCount(left)} lines are not shown.`,
  ];
  return { hunks, notices: notices.filter((notice) => notice !== false) };
}

function shorten(all: Hunk[]): { hunks: Hunk[]; left: number } {
  let [count, chars] = [0, 0];
  const fits = (line: string) => count < SHOWN_LINES && (chars += line.length) <= SHOWN_CHARS && ++count > 0;
  const hunks = all.map((hunk) => ({ ...hunk, lines: hunk.lines.filter(fits) }));
  return {
    hunks: hunks.filter(({ lines }) => lines.length > 0),
    left: all.reduce((sum, { lines }) => sum + lines.length, 0) - count,
  };
}

/** `content` is in Latin-1, as is the patch that is made of it. */
export interface PatchSide {
  mode: "100644" | "100755" | "120000";
  content: string;
}

export interface PatchedFile {
  path: string;
  before: PatchSide | undefined;
  after: PatchSide | undefined;
}

export function writePatch(files: PatchedFile[]): string {
  const deadline = performance.now() + JOB_MS;
  return files
    .flatMap(({ path, before, after }) =>
      // Git has no change from a file to a link, only a removal and an addition.
      before && after && (before.mode === "120000") !== (after.mode === "120000")
        ? [
            { path, before, after: undefined },
            { path, before: undefined, after },
          ]
        : { path, before, after },
    )
    .map((file) => formatPatch(gitPatch(file, deadline)))
    .join("");
}

function gitPatch({ path, before, after }: PatchedFile, deadline: number): StructuredPatch {
  const [from, to] = [before?.content ?? "", after?.content ?? ""];
  return {
    isGit: true,
    isCreate: !before,
    isDelete: !after,
    oldFileName: before ? `a/${path}` : "/dev/null",
    newFileName: after ? `b/${path}` : "/dev/null",
    oldHeader: undefined,
    newHeader: undefined,
    ...(before?.mode !== after?.mode && { oldMode: before?.mode, newMode: after?.mode }),
    hunks: alignedHunks(from, to, deadline) ?? replacement(from, to),
  };
}
