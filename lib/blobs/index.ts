import type { Readable } from "node:stream";

/** Files that never change, each named by the SHA-256 of its bytes. */
export interface BlobStore {
  /** Where files wait while they are checked. Nothing in it outlives the process. */
  scratchDir: string;
  /** Takes a file out of `scratchDir`. It is on disk for good when this returns. */
  put(file: string, sha256: string): Promise<void>;
  get(sha256: string): Promise<Readable>;
  has(sha256: string): Promise<boolean>;
  /** Whoever is reading it may finish. */
  remove(sha256: string): Promise<void>;
  /** Notes that nothing may name it any more, or yet. The note outlives the process, until it is cleared. */
  doubt(sha256: string): Promise<void>;
  clearDoubt(sha256: string): Promise<void>;
  doubted(): Promise<string[]>;
}
