import { createTarDecoder } from "modern-tar";
import type { InputFile } from "../input";
import { checkSize, MAX_ARCHIVE_BYTES, type UnpackingRoom } from "../limits";
import { mayHoldResults, shapeOf } from "../sniff";
import { unpackingRefusal } from "./damaged";
import { memberPath } from "./paths";

const SLICE_BYTES = 16 * 1024;

/** The files of a tar or tar.gz that may hold results, or the one file that a plain .gz holds. */
export async function tarMembers(
  bytes: Uint8Array,
  path: string,
  allowance: UnpackingRoom,
): Promise<InputFile[]> {
  const zipped = shapeOf(bytes) === "gzip";
  const unpacked = () =>
    zipped ? sliced(bytes).pipeThrough(new DecompressionStream("gzip")) : sliced(bytes);
  const metered = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      allowance.spend(chunk.length);
      controller.enqueue(chunk);
    },
  });
  try {
    const isTar = shapeOf(await collect(unpacked(), 512)) === "tar";
    const stream = unpacked().pipeThrough(metered);
    if (isTar) return await filesOf(stream, path, allowance);
    return [held(path, await collect(stream, MAX_ARCHIVE_BYTES + 1))];
  } catch (cause) {
    throw unpackingRefusal(path, cause);
  }
}

async function filesOf(stream: ReadableStream<Uint8Array>, path: string, allowance: UnpackingRoom) {
  const files: InputFile[] = [];
  const entries = stream.pipeThrough(createTarDecoder({ strict: true })).getReader();
  try {
    for (let next = await entries.read(); !next.done; next = await entries.read()) {
      const { header, body } = next.value;
      const name = memberPath(path, header.name);
      allowance.addFiles(1);
      allowance.expect(header.size);
      if (header.type === "file" && mayHoldResults(name)) {
        checkSize(name, header.size, MAX_ARCHIVE_BYTES);
        files.push(held(name, await collect(body)));
      } else {
        // In modern-tar, cancelling one file's body can cut off the next file's, which then never ends.
        await body.pipeTo(new WritableStream());
      }
    }
  } finally {
    await entries.cancel().catch(() => undefined);
  }
  return files;
}

const held = (path: string, bytes: Uint8Array): InputFile => ({
  path,
  size: bytes.length,
  read: () => Promise.resolve(bytes),
});

function sliced(bytes: Uint8Array): ReadableStream<Uint8Array<ArrayBuffer>> {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at >= bytes.length) controller.close();
      else controller.enqueue(bytes.slice(at, (at += SLICE_BYTES)));
    },
  });
}

/** Stops once it has `enough` bytes. */
async function collect(stream: ReadableStream<Uint8Array>, enough = Infinity): Promise<Uint8Array> {
  const reader = stream.getReader();
  const chunks: Uint8Array[] = [];
  let size = 0;
  while (size < enough) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  await reader.cancel();
  const bytes = new Uint8Array(size);
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  return bytes;
}
