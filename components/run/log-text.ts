import stripAnsi from "strip-ansi";
import type { LogPage } from "@/lib/contracts/api/runs";

type Chunk = LogPage["chunks"][number];

/** The end of a log, in blocks that each have one attempt and one source. */
export interface LogTail {
  blocks: (Chunk & { id: number })[];
  cut: boolean;
}

export const MAX_LOG_CHARS = 200_000;
export const MAX_LOG_BLOCKS = 300;

export const EMPTY_LOG: LogTail = { blocks: [], cut: false };

export function extendLog(tail: LogTail, chunks: Chunk[]): LogTail {
  if (chunks.length === 0) return tail;
  const all = [...tail.blocks];
  for (const chunk of chunks) {
    const last = all.at(-1);
    if (last?.attempt === chunk.attempt && last.source === chunk.source) {
      all[all.length - 1] = { ...last, text: last.text + chunk.text };
    } else all.push({ ...chunk, id: (last?.id ?? 0) + 1 });
  }

  const blocks: LogTail["blocks"] = [];
  let room = MAX_LOG_CHARS;
  for (const block of all.slice(-MAX_LOG_BLOCKS).reverse()) {
    if (room <= 0) break;
    blocks.unshift({ ...block, text: block.text.slice(-room) });
    room -= block.text.length;
  }
  return { blocks, cut: tail.cut || room < 0 || blocks.length < all.length };
}

// Control characters but for tab and line feed, and the marks that reorder the text around them.
const HIDDEN = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Of a line that redraws itself, as a progress bar does, only the last state is kept. */
export function plainText(text: string): string {
  return stripAnsi(text)
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n")
    .replace(HIDDEN, "");
}
