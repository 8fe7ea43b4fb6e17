import path from "node:path";
import type { S3Settings } from "@/lib/contracts/s3";
import type { BlobStore } from ".";
import { openDiskBlobs } from "./disk";
import { openWorkroom } from "./workroom";

export interface BlobSettings {
  /** Locked by the caller. */
  dataDir: string;
  s3?: S3Settings | null;
}

/** Opens the store that the settings name. The S3 client is slow to load, so only those who use it load it. */
export async function openBlobs({ dataDir, s3 }: BlobSettings): Promise<BlobStore> {
  const root = path.join(dataDir, "blobs");
  if (!s3) return openDiskBlobs(root);
  const { openS3Blobs } = await import("./s3");
  return openS3Blobs(s3, await openWorkroom(root));
}
