import { MB } from "./amounts";

export interface BundleLimits {
  /** The archive, as it is sent. */
  maxUploadBytes: number;
  /** All files together, unpacked. */
  maxBytes: number;
  /** Files and links. Folders are counted apart, against the same number. */
  maxFiles: number;
  /** Unpacked bytes for each byte sent, once past `EXPANSION_FREE_BYTES`. */
  maxExpansion: number;
  /** The parts of a path, its file name included. */
  maxDepth: number;
  maxPathBytes: number;
}

const GB = 1024 * MB;

/** A small archive of repetitive text can have any ratio and harm no one. */
export const EXPANSION_FREE_BYTES = 64 * MB;

export const AGENT_LIMITS: BundleLimits = {
  maxUploadBytes: 100 * MB,
  maxBytes: 500 * MB,
  maxFiles: 20_000,
  maxExpansion: 200,
  maxDepth: 40,
  maxPathBytes: 1024,
};

export const TASK_LIMITS: BundleLimits = {
  ...AGENT_LIMITS,
  maxUploadBytes: 1 * GB,
  maxBytes: 2 * GB,
  maxFiles: 100_000,
};

/** Roomier than a task's in every way, since a workspace starts as a copy of a task's files. */
export const WORKSPACE_LIMITS: BundleLimits = {
  maxUploadBytes: 5 * GB,
  maxBytes: 4 * GB,
  maxFiles: 200_000,
  maxExpansion: 2000,
  maxDepth: 64,
  maxPathBytes: 2048,
};

const JUNK_NAMES = new Set(["__macosx", ".ds_store", "thumbs.db", "desktop.ini"]);

/**
 * Whether a path, relative to the bundle's root, is left out of it. A deeper `.git` stays: a task's starting
 * files may be a repository.
 */
export function isJunk(path: string): boolean {
  const names = path.split(/[/\\]/).filter((name) => name !== "" && name !== ".");
  return (
    names[0] === ".git" || names.some((name) => name.startsWith("._") || JUNK_NAMES.has(name.toLowerCase()))
  );
}
