import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { Refusal } from "@/lib/contracts/errors";
import { errorName, unavailable, type Bucket } from "./s3-bucket";

const MOST_FRUITLESS_TRIES = 3;

async function request({ client, Bucket }: Bucket, Key: string, from: number) {
  const Range = from > 0 ? `bytes=${from}-` : undefined;
  const reply = await client.send(new GetObjectCommand({ Bucket, Key, Range })).catch((cause: unknown) => {
    if (errorName(cause) !== "NoSuchKey") unavailable(cause);
    throw Object.assign(new Error("The file store has no such file.", { cause }), { code: "ENOENT" });
  });
  const body = reply.Body as Readable;
  // The connection can break before anyone reads, who then meets the error.
  body.on("error", () => undefined);
  return { body, bytes: reply.ContentLength };
}

/**
 * A connection that breaks is taken up where it stopped. The last bytes are held back until the SHA-256 of all is
 * known to be right, so that no reader takes a damaged file for a whole one.
 */
export async function downloadObject(bucket: Bucket, Key: string, sha256: string): Promise<Readable> {
  const first = await request(bucket, Key, 0);
  let { body } = first;

  async function* resumed(): AsyncGenerator<Buffer> {
    let received = 0;
    for (let fruitless = 1; ; fruitless++) {
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          received += chunk.length;
          fruitless = 0;
          yield chunk;
        }
        return;
      } catch (cause) {
        if (received === first.bytes) return;
        if (fruitless === MOST_FRUITLESS_TRIES) unavailable(cause);
      }
      ({ body } = await request(bucket, Key, received));
    }
  }

  async function* verified(): AsyncGenerator<Buffer> {
    const digest = createHash("sha256");
    let held: Buffer | undefined;
    for await (const chunk of resumed()) {
      digest.update(chunk);
      if (held) yield held;
      held = chunk;
    }
    if (digest.digest("hex") !== sha256)
      throw new Refusal(
        "unavailable",
        `The file store's copy of ${sha256} is damaged. Restore it from a backup.`,
        { cause: { code: "EBADMSG" } },
      );
    if (held) yield held;
  }

  return Readable.from(verified(), { objectMode: false }).once("close", () => body.destroy());
}
