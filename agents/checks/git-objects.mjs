// Git's own formats, read directly: the sandbox may have no git, and git shows only what it is asked for.
import { createHash } from "node:crypto";
import { inflateSync } from "node:zlib";

const TYPES = [null, "commit", "tree", "blob", "tag"];
const [BY_OFFSET, BY_NAME] = [6, 7];
const maxOutputLength = 256 * 1024 * 1024;
const CACHE_BYTES = 48 * 1024 * 1024;

const nameOf = ({ type, content }, algorithm) =>
  createHash(algorithm).update(`${type} ${content.length}\0`).update(content).digest("hex");

export function looseObject(bytes) {
  const whole = inflateSync(bytes, { maxOutputLength });
  const end = whole.indexOf(0);
  return { type: whole.toString("latin1", 0, end).split(" ")[0], content: whole.subarray(end + 1) };
}

/** Where the pack starts, in a pack or a bundle. Otherwise -1. */
export function packStart(bytes) {
  const head = bytes.toString("latin1", 0, 16);
  if (/^# v[23] git bundle\n/.test(head)) return bytes.indexOf("\n\nPACK") + 2;
  return head.startsWith("PACK\0\0\0") ? 0 : -1;
}

function applyDelta(base, delta) {
  let at = 0;
  function size() {
    for (let value = 0, scale = 1; ; scale *= 128) {
      value += (delta[at] & 0x7f) * scale;
      if (!(delta[at++] & 0x80)) return value;
    }
  }
  size();
  const length = size();
  if (length > maxOutputLength) throw new Error("an object is too large");
  const result = Buffer.alloc(length);
  for (let written = 0; at < delta.length;) {
    const order = delta[at++];
    if (order & 0x80) {
      const number = (first, count) => {
        let value = 0;
        for (let i = 0; i < count; i++) if (order & (1 << (first + i))) value += delta[at++] * 256 ** i;
        return value;
      };
      const from = number(0, 4);
      written += base.copy(result, written, from, from + (number(4, 3) || 0x10000));
    } else {
      written += delta.copy(result, written, at, (at += order));
    }
  }
  return result;
}

/** Every object of a pack, with its name. It throws if one cannot be made whole. */
export function* packObjects(pack) {
  const sha256 = createHash("sha256").update(pack.subarray(0, -32)).digest();
  const [algorithm, nameBytes] = sha256.equals(pack.subarray(-32)) ? ["sha256", 32] : ["sha1", 20];
  const offsets = new Map();
  const cache = new Map();
  let cached = 0;

  function entryAt(start) {
    let at = start;
    const kind = (pack[at] >> 4) & 7;
    while (pack[at++] & 0x80);
    let base;
    if (kind === BY_NAME) base = pack.toString("hex", at, (at += nameBytes));
    if (kind === BY_OFFSET) {
      let back = pack[at] & 0x7f;
      while (pack[at++] & 0x80) back = (back + 1) * 128 + (pack[at] & 0x7f);
      base = start - back;
    }
    const { buffer, engine } = inflateSync(pack.subarray(at), { info: true, maxOutputLength });
    return { kind, base, data: buffer, end: at + engine.bytesWritten };
  }

  /** Null while its base has not been met. */
  function objectAt(start, entry) {
    if (cache.has(start)) return cache.get(start);
    const { kind, base, data } = entry ?? entryAt(start);
    let object = { type: TYPES[kind], content: data };
    if (base !== undefined) {
      const from = typeof base === "string" ? offsets.get(base) : base;
      const older = from === undefined ? null : objectAt(from);
      if (!older) return null;
      object = { type: older.type, content: applyDelta(older.content, data) };
    }
    // A small buffer is a view of zlib's much larger one, and keeps all of it.
    cached += Math.max(object.content.length, object.content.buffer.byteLength);
    if (cached > CACHE_BYTES) {
      cache.clear();
      cached = 0;
    }
    cache.set(start, object);
    return object;
  }

  let waiting = [];
  function* emit(start, entry) {
    const object = objectAt(start, entry);
    if (!object) return void waiting.push(start);
    const name = nameOf(object, algorithm);
    offsets.set(name, start);
    yield { ...object, name };
  }

  for (let left = pack.readUInt32BE(8), at = 12; left > 0; left--) {
    const entry = entryAt(at);
    yield* emit(at, entry);
    at = entry.end;
  }
  while (waiting.length > 0) {
    const again = waiting;
    waiting = [];
    for (const start of again) yield* emit(start);
    if (waiting.length === again.length) throw new Error("it rests on objects that it does not hold");
  }
}
