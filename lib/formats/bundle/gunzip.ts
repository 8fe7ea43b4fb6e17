import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { hasCode, messageOf } from "@/lib/contracts/errors";
import { damaged } from "./damaged";
import type { Chunks } from "./types";

/** `onTotals` may throw. It gets the bytes that zlib has used, not those read ahead. */
export async function* gunzip(
  source: Chunks,
  onTotals: (unpackedBytes: number, packedBytes: number) => void = () => undefined,
): AsyncGenerator<Uint8Array> {
  const inflater = createGunzip({ chunkSize: 256 * 1024 });
  const input = Readable.from(source, { highWaterMark: 1 });
  input.on("error", (error) => inflater.destroy(error)).pipe(inflater);
  let unpacked = 0;
  try {
    for await (const chunk of inflater as Chunks) {
      onTotals((unpacked += chunk.length), inflater.bytesWritten);
      yield chunk;
    }
  } catch (error) {
    throw error !== input.errored && hasCode(error, "Z_DATA_ERROR", "Z_BUF_ERROR")
      ? damaged(`gzip reports "${messageOf(error)}"`, error)
      : error;
  } finally {
    input.destroy();
  }
}
