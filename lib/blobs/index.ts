import type { Readable } from "node:stream";

export interface ListedBlob {
  sha256: string;
  bytes: number;
  storedAt: Date;
}

/** What each portal keeps for itself, in its data folder, wherever the files are. */
export interface Workroom {
  /** Where files wait while they are checked. Nothing in it outlives the process. */
  scratchDir: string;
  /** Notes that nothing may name it any more, or yet. The note outlives the process, until it is cleared. */
  doubt(sha256: string): Promise<void>;
  clearDoubt(sha256: string): Promise<void>;
  doubted(): Promise<string[]>;
}

/** Files that never change, each named by the SHA-256 of its bytes. A store that is down throws a Refusal. */
export interface BlobStore extends Workroom {
  kind: "disk" | "s3";
  /** The folder, or the bucket and prefix. It holds no secret. */
  place: string;
  /** Does the slow part of `put` ahead of it, so that no transaction waits for it. The file stays. */
  stage(file: string, sha256: string): Promise<void>;
  /** Takes a file out of `scratchDir`. It is stored for good when this returns. */
  put(file: string, sha256: string): Promise<void>;
  /** Throws an error with the code ENOENT if it is not there. */
  get(sha256: string): Promise<Readable>;
  has(sha256: string): Promise<boolean>;
  /** Null if it is not there. */
  size(sha256: string): Promise<number | null>;
  remove(sha256: string): Promise<void>;
  /** In order, from the first whose name comes after that. Files of any other name are passed over. */
  list(after?: string): AsyncIterable<ListedBlob>;
  /** Gives up uploads that began before then and were never finished, and counts them. */
  abortUploads(before: Date): Promise<number>;
  /** The note that says whose files these are. */
  readOwner(): Promise<string | null>;
  /** Unless told to replace it, this leaves a note that is there already. */
  writeOwner(text: string, options: { replace: boolean }): Promise<void>;
  close(): void;
}

/** What to call it to someone who is told that a file is missing. */
export const storeName = ({ kind }: BlobStore) => (kind === "disk" ? "data folder" : "file store");
