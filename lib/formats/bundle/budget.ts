import { EXPANSION_FREE_BYTES, type BundleLimits } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { formatBytes, formatCount, quote } from "../wording";

const ADVICE = "Leave out what is not needed, such as data sets, installed packages and .git.";

/** Room for a folder to each file, the twin that macOS adds to both, and a .git. */
const ENTRIES_PER_FILE = 6;

/** Counts a bundle against its limits. Each file is charged before any of it is read. */
export class BundleQuota {
  private files = 0;
  private folders = 0;
  private bytes = 0;
  private entries = 0;

  constructor(
    private readonly limits: BundleLimits,
    private readonly advice = ADVICE,
  ) {}

  addFile(path: string, bytes: number): void {
    const { maxFiles, maxBytes } = this.limits;
    if (++this.files > maxFiles)
      throw this.passed(`There are more than ${formatCount(maxFiles)} files`, path);
    this.bytes += bytes;
    if (this.bytes > maxBytes)
      throw this.passed(`The files come to more than ${formatBytes(maxBytes)}`, path);
  }

  addFolder(path: string): void {
    const { maxFiles } = this.limits;
    if (++this.folders > maxFiles)
      throw this.passed(`There are more than ${formatCount(maxFiles)} folders`, path);
  }

  /** For every entry met, kept or not: what is left out takes no room, but still takes time. */
  addEntry(path: string): void {
    const most = ENTRIES_PER_FILE * this.limits.maxFiles;
    if (++this.entries > most) {
      throw this.passed(
        `There are more than ${formatCount(most)} files and folders, with those left out`,
        path,
      );
    }
  }

  private passed(limit: string, path: string): Refusal {
    return new Refusal("too-large", `${limit}; the limit was passed at ${quote(path)}. ${this.advice}`);
  }
}

export function checkArchiveBytes(bytes: number, maxBytes: number): void {
  if (bytes > maxBytes) {
    throw new Refusal("too-large", `The archive is larger than ${formatBytes(maxBytes)}. ${ADVICE}`);
  }
}

export function checkExpansion(unpackedBytes: number, packedBytes: number, limits: BundleLimits): void {
  if (unpackedBytes > EXPANSION_FREE_BYTES && unpackedBytes > packedBytes * limits.maxExpansion) {
    throw new Refusal(
      "too-large",
      `The archive expands to more than ${limits.maxExpansion} times its size. Leave out large files of repeated bytes, and make them when they are needed.`,
    );
  }
}

/** The longest tar that a bundle within its limits can be: a file or folder adds headers, long names and padding. */
export function maxTarBytes({ maxBytes, maxFiles, maxPathBytes }: BundleLimits): number {
  const endPadding = 1024 * 1024;
  return maxBytes + 2 * maxFiles * (2048 + 2 * maxPathBytes) + endPadding;
}

export function checkTarBytes(bytes: number, limits: BundleLimits): void {
  if (bytes > maxTarBytes(limits)) {
    throw new Refusal(
      "too-large",
      `The archive unpacks to more than ${formatBytes(limits.maxBytes)}. ${ADVICE}`,
    );
  }
}
