import type { FileHandle } from "node:fs/promises";
import type { FileView } from "@/lib/contracts/api/run-files";
import { readWhole } from "@/lib/formats/bundle/spool";
import { characterStart, hasUtf16Mark, textOf } from "./text";
import type { StoredFile } from "./tree";

export const VIEW_BYTES = 256 * 1024;
export const VIEW_LINES = 5000;
/** The longest character, so that a cut can be moved to where one begins. */
const MARGIN = 4;

export type FileEnd = "beginning" | "end";
type Excerpt = Pick<FileView, "text" | "partial" | "guessedEncoding">;

export const NO_TEXT: Excerpt = { text: null, partial: false, guessedEncoding: false };

export async function readExcerpt(
  contents: FileHandle,
  file: StoredFile,
  part: FileEnd,
  maxLines = VIEW_LINES,
): Promise<Excerpt> {
  const read = (from: number, bytes: number) =>
    readWhole(contents, file.offset + from, Math.min(bytes, file.bytes - from));
  const mark = await read(0, 2);
  if (file.hasNul && !hasUtf16Mark(mark)) return NO_TEXT;

  const whole = file.bytes <= VIEW_BYTES + 2 * MARGIN;
  let bytes: Buffer;
  if (whole) {
    bytes = await read(0, file.bytes);
  } else if (part === "beginning") {
    bytes = await read(0, VIEW_BYTES + MARGIN);
    bytes = bytes.subarray(0, characterStart(bytes, VIEW_BYTES, mark));
  } else {
    bytes = await read(file.bytes - VIEW_BYTES - MARGIN, VIEW_BYTES + MARGIN);
    bytes = bytes.subarray(characterStart(bytes, MARGIN, mark));
    if (hasUtf16Mark(mark)) bytes = Buffer.concat([mark, bytes]);
  }

  const decoded = textOf(bytes);
  if (!decoded) return NO_TEXT;
  const lines = decoded.text.split(/(?<=\n)/);
  return {
    text: (part === "beginning" ? lines.slice(0, maxLines) : lines.slice(-maxLines)).join(""),
    partial: !whole || lines.length > maxLines,
    guessedEncoding: decoded.guessed,
  };
}
