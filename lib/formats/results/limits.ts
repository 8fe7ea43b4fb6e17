import { MB } from "@/lib/contracts/amounts";
import { Refusal } from "@/lib/contracts/errors";
import { formatBytes, formatCount } from "../wording";

/** Inspect starts a new Zstandard frame after this much, so a file within it is one frame. */
export const MAX_TEXT_BYTES = 200 * MB;
export const MAX_ARCHIVE_BYTES = 1024 * MB;
const MAX_UNPACKED_BYTES = 2048 * MB;
export const MAX_FILES = 200_000;
const MAX_RUNS = 1_000_000;
/** A zip of `.eval` logs is two deep, and a download of that zip often arrives in a third. */
export const MAX_ARCHIVE_DEPTH = 3;
/** Results shrink some 10 to 50 times, and a run of one byte about 1,000 times. */
const MAX_EXPANSION = 250;
const ALWAYS_UNPACKED_BYTES = 32 * MB;

export function checkSize(path: string, size: number, limit: number): void {
  if (size <= limit) return;
  const fix = "Split it, or leave out its transcripts and other long texts.";
  throw new Refusal(
    "too-large",
    `${path} is ${formatBytes(size)}, over the limit of ${formatBytes(limit)}. ${fix}`,
  );
}

export function checkFileCount(path: string, count: number): void {
  if (count <= MAX_FILES) return;
  throw new Refusal(
    "too-large",
    `${path} holds more than ${formatCount(MAX_FILES)} files. Give only the jobs or logs that you want read.`,
  );
}

export function checkRunCount(count: number): void {
  if (count <= MAX_RUNS) return;
  throw new Refusal("too-large", `There are more than ${formatCount(MAX_RUNS)} runs. Read fewer at a time.`);
}

/** What one archive may still unpack. An archive inside another draws on the outer one's allowance. */
export class UnpackingRoom {
  private bytes = 0;
  private files = 0;
  private readonly limit: number;

  constructor(
    private readonly path: string,
    size: number,
  ) {
    this.limit = Math.min(MAX_UNPACKED_BYTES, Math.max(ALWAYS_UNPACKED_BYTES, size * MAX_EXPANSION));
  }

  addFiles(count: number): void {
    checkFileCount(this.path, (this.files += count));
  }

  /** Refuses now if that many more bytes would be too many. */
  expect(bytes: number): void {
    if (this.bytes + bytes <= this.limit) return;
    throw new Refusal(
      "too-large",
      `${this.path} unpacks to more than ${formatBytes(this.limit)}, the limit for an archive of its size. If you trust it, unpack it and give the folder.`,
    );
  }

  spend(bytes: number): void {
    this.expect(bytes);
    this.bytes += bytes;
  }
}
