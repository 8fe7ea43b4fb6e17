import type { BlobStore } from "@/lib/blobs";
import type { Db } from "@/lib/db";
import type { Migration } from "@/lib/db/transfer/migrations";
import type { Clock } from "../context";

/** What a backup is taken from, or restored into. Its database may have an older schema than this code, or none. */
export interface Installation {
  db: Db;
  blobs: BlobStore;
  clock: Clock;
  /** All that this release has, in order. */
  migrations: Migration[];
}

/** These say where an installation is and what it is doing just now, which is not true of its copy. */
export const NOT_CARRIED = ["blob_store", "blob_holds", "instances"];
