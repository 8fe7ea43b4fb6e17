import { rm, stat } from "node:fs/promises";
import {
  AbortMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  ListObjectsV2Command,
  ListPartsCommand,
  PutObjectCommand,
} from "@aws-sdk/client-s3";
import type { S3Settings } from "@/lib/contracts/s3";
import type { BlobStore, ListedBlob, Workroom } from ".";
import {
  openBucket,
  errorName,
  bucketAddress,
  reach,
  refuseSettings,
  httpStatusOf,
  unavailable,
  type Bucket,
} from "./s3-bucket";
import { downloadObject } from "./s3-download";
import { checked, uploadObject } from "./s3-upload";
import { blobPath, isBlobName, OWNER_NOTE } from "./workroom";

/** Most uses of the store begin with a HEAD, some in a transaction, so a silent store must not hold one for long. */
const HEAD_MS = 10_000;

/** Null for any other key, such as those of an installation whose prefix lies below ours. */
function blobAt({ prefix }: Bucket, key = ""): string | null {
  const name = key.slice(-64);
  return isBlobName(name) && key === prefix + blobPath(name) ? name : null;
}

async function* list(bucket: Bucket, after?: string): AsyncGenerator<ListedBlob> {
  const { client, Bucket, prefix: Prefix } = bucket;
  const StartAfter = after ? Prefix + blobPath(after) : undefined;
  let ContinuationToken: string | undefined;
  do {
    const command = new ListObjectsV2Command({ Bucket, Prefix, StartAfter, ContinuationToken });
    const page = await client.send(command).catch(unavailable);
    for (const { Key, Size = 0, LastModified } of page.Contents ?? []) {
      const sha256 = blobAt(bucket, Key);
      if (sha256 && LastModified) yield { sha256, bytes: Size, storedAt: LastModified };
    }
    ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
  } while (ContinuationToken);
}

/** One page of them, which is 1,000. Any more are left for the next time. */
async function abortUploads(bucket: Bucket, before: Date): Promise<number> {
  const { client, Bucket, prefix: Prefix } = bucket;
  const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix }));
  let aborted = 0;
  for (const { Key, UploadId, Initiated } of Uploads.filter(({ Key }) => blobAt(bucket, Key))) {
    const one = { Bucket, Key, UploadId };
    // SeaweedFS does not say when an upload began. One with no part takes no room.
    const began = Initiated ?? (await client.send(new ListPartsCommand(one))).Parts?.[0]?.LastModified;
    if (!began || began >= before) continue;
    await client.send(new AbortMultipartUploadCommand(one));
    aborted++;
  }
  return aborted;
}

async function readOwner({ client, Bucket, prefix }: Bucket): Promise<string | null> {
  try {
    const { Body } = await client.send(new GetObjectCommand({ Bucket, Key: prefix + OWNER_NOTE }));
    return await Body!.transformToString();
  } catch (error) {
    return errorName(error) === "NoSuchKey" ? null : unavailable(error);
  }
}

async function writeOwner(bucket: Bucket, text: string, replace: boolean): Promise<void> {
  const { client, Bucket, prefix } = bucket;
  const note = { Bucket, Key: prefix + OWNER_NOTE, ...checked(Buffer.from(text)) };
  try {
    await client.send(new PutObjectCommand({ ...note, IfNoneMatch: replace ? undefined : "*" }));
  } catch (error) {
    const status = httpStatusOf(error);
    // Not every store has conditional writes.
    if (status === 501 && !replace) return writeOwner(bucket, text, true);
    if (status !== 409 && status !== 412) throw error;
  }
}

/** Refuses settings with which the bucket cannot be listed. Opening it changes nothing. */
export async function openS3Blobs(settings: S3Settings, workroom: Workroom): Promise<BlobStore> {
  const bucket = openBucket(settings);
  const { client, Bucket, prefix } = bucket;
  const keyOf = (sha256: string) => prefix + blobPath(sha256);
  await reach(bucket).catch((cause: unknown) => {
    client.destroy();
    throw refuseSettings(settings, cause);
  });

  async function head(sha256: string): Promise<number | null> {
    const command = new HeadObjectCommand({ Bucket, Key: keyOf(sha256) });
    return client.send(command, { abortSignal: AbortSignal.timeout(HEAD_MS) }).then(
      ({ ContentLength = 0 }) => ContentLength,
      (error: unknown) => (httpStatusOf(error) === 404 ? null : unavailable(error)),
    );
  }

  async function size(sha256: string): Promise<number | null> {
    const bytes = await head(sha256);
    // A bucket that is gone, or a proxy with no store behind it, answers 404 too.
    if (bytes === null) await reach(bucket).catch(unavailable);
    return bytes;
  }

  async function stage(file: string, sha256: string): Promise<void> {
    if ((await head(sha256)) !== (await stat(file)).size)
      await uploadObject(bucket, keyOf(sha256), file, sha256);
  }

  return {
    ...workroom,
    kind: "s3",
    place: bucketAddress(settings),
    stage,
    async put(file, sha256) {
      await stage(file, sha256);
      await rm(file);
    },
    get: async (sha256) => downloadObject(bucket, keyOf(sha256), sha256),
    size,
    has: async (sha256) => (await size(sha256)) !== null,
    async remove(sha256) {
      // A store that hangs may carry out a deletion much later, after the upload that failed has been tried again.
      if ((await size(sha256)) === null) return;
      await client.send(new DeleteObjectCommand({ Bucket, Key: keyOf(sha256) })).catch(unavailable);
    },
    list: (after) => list(bucket, after),
    abortUploads: (before) => abortUploads(bucket, before).catch(unavailable),
    readOwner: () => readOwner(bucket),
    writeOwner: (text, { replace }) =>
      writeOwner(bucket, text, replace).catch((cause: unknown) => {
        throw refuseSettings(settings, cause);
      }),
    close: () => client.destroy(),
  };
}
