import { createHash } from "node:crypto";
import { open, type FileHandle } from "node:fs/promises";
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  UploadPartCommand,
  type CompletedPart,
} from "@aws-sdk/client-s3";
import { unavailable, type Bucket } from "./s3-bucket";

export const PART_BYTES = 8 * 2 ** 20;
const PARTS_AT_ONCE = 4;
const MOST_PARTS = 10_000;

export const checked = (Body: Buffer) => ({
  Body,
  ContentMD5: createHash("md5").update(Body).digest("base64"),
});

/** It throws in place of giving the last part, if the file is not the one that `sha256` names. */
async function* partsOf(file: FileHandle, size: number, sha256: string): AsyncGenerator<Buffer> {
  const partBytes = Math.max(PART_BYTES, Math.ceil(size / MOST_PARTS));
  const digest = createHash("sha256");
  let position = 0;
  do {
    const buffer = Buffer.allocUnsafe(Math.min(partBytes, size - position));
    const part = buffer.subarray(0, (await file.read({ buffer, position })).bytesRead);
    digest.update(part);
    position += buffer.length;
    if (position === size && digest.digest("hex") !== sha256)
      throw new Error(`The file to be stored as ${sha256} has another SHA-256.`);
    yield part;
  } while (position < size);
}

async function sendInParts({ client, Bucket }: Bucket, Key: string, parts: AsyncIterable<Buffer>) {
  const begun = await client.send(new CreateMultipartUploadCommand({ Bucket, Key })).catch(unavailable);
  const upload = { Bucket, Key, UploadId: begun.UploadId };
  const Parts: CompletedPart[] = [];
  const sending: Promise<void>[] = [];
  async function send(PartNumber: number, part: Buffer): Promise<void> {
    const command = new UploadPartCommand({ ...upload, PartNumber, ...checked(part) });
    Parts[PartNumber - 1] = { PartNumber, ETag: (await client.send(command).catch(unavailable)).ETag };
  }
  try {
    for await (const part of parts) {
      const sent = send(sending.length + 1, part);
      // Its failure is met where it is awaited, which may be later.
      sent.catch(() => undefined);
      sending.push(sent);
      await sending.at(-PARTS_AT_ONCE);
    }
    await Promise.all(sending);
    const complete = new CompleteMultipartUploadCommand({ ...upload, MultipartUpload: { Parts } });
    await client.send(complete).catch(unavailable);
  } catch (error) {
    // A part that is still on its way could outlive the abort. If that fails too, the collector does it.
    await Promise.allSettled(sending);
    await client.send(new AbortMultipartUploadCommand(upload)).catch(() => undefined);
    throw error;
  }
}

/** The object appears whole or not at all. */
export async function uploadObject(bucket: Bucket, Key: string, path: string, sha256: string): Promise<void> {
  const { client, Bucket } = bucket;
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const parts = partsOf(file, size, sha256);
    if (size > PART_BYTES) return await sendInParts(bucket, Key, parts);
    for await (const whole of parts)
      await client.send(new PutObjectCommand({ Bucket, Key, ...checked(whole) })).catch(unavailable);
  } finally {
    await file.close();
  }
}
