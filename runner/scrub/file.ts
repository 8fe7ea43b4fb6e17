import { closeSync, constants, openSync, writeSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MB } from "@/lib/contracts/amounts";
import { type PackedVerdict, packingOf, readAt, type Unpacker } from "./packed";
import type { SecretMatch } from "./scanner";
import { type Scrubber, starOut } from "./scrubber";
import { withAccess } from "./access";

const { O_RDONLY, O_RDWR, O_NOFOLLOW } = constants;

/** Stars out the secrets in a file where they stand. `inside` is about what it holds compressed, which is left. */
export async function scrubFile(
  file: Buffer,
  size: number,
  scrubber: Scrubber,
  unpacker: Unpacker,
): Promise<{ changed: boolean; inside: PackedVerdict }> {
  return withAccess(file, 0o400, async () => {
    const fd = openSync(file, O_RDONLY | O_NOFOLLOW);
    try {
      let piece = readAt(fd, 0, Math.min(size, MB));
      const packing = packingOf(piece);
      const inside = packing ? await unpacker.search(packing, file, fd) : "clean";
      if (inside === "secret") return { changed: false, inside };

      const scanner = scrubber.scanner();
      let changed = false;
      for (let offset = 0; piece.length > 0; piece = readAt(fd, offset, Math.min(size - offset, MB))) {
        const matches = scanner.scan(piece);
        if (matches.length > 0) await withAccess(file, 0o600, () => overwrite(file, matches));
        changed ||= matches.length > 0;
        offset += piece.length;
        if (offset < size) await nextTurn();
      }
      return { changed, inside };
    } finally {
      closeSync(fd);
    }
  });
}

/** One read and one write, since the matches of a piece lie within little more than the piece. */
function overwrite(file: Buffer, matches: SecretMatch[]): void {
  const fd = openSync(file, O_RDWR | O_NOFOLLOW);
  try {
    const from = matches[0]!.start;
    const span = readAt(fd, from, matches.at(-1)!.end - from);
    for (const { start, end } of matches) starOut(span.subarray(start - from, end - from));
    for (let written = 0; written < span.length;)
      written += writeSync(fd, span, written, span.length - written, from + written);
  } finally {
    closeSync(fd);
  }
}
