import { marksPaperFolder } from "./researcharena-folders";

export type Packing = "zip" | "gzip" | "tar";
export type Shape = Packing | "json" | "metr" | "table";

const HEAD_BYTES = 64 * 1024;

/** Tells what a file is from its first bytes, so that a large table is decoded only once, by its own reader. */
export function shapeOf(bytes: Uint8Array): Shape {
  const mark = String.fromCharCode(...bytes.subarray(0, 262));
  if (mark.startsWith("PK\x03\x04") || mark.startsWith("PK\x05\x06")) return "zip";
  if (mark.startsWith("\x1f\x8b")) return "gzip";
  if (mark.startsWith("ustar", 257) && mark.includes("\0")) return "tar";

  // Without its zero bytes and its byte-order mark, the ASCII of UTF-16 reads as it does in UTF-8.
  const head = new TextDecoder()
    .decode(bytes.subarray(0, HEAD_BYTES).filter((byte) => byte > 0 && byte < 0x80))
    .trim();
  if (!/^(\{\s*("|\}|$)|\[\s*(\{|\]|$))/.test(head)) return "table";
  const [line = ""] = head.split(/[\r\n]/, 1);
  const isJsonLines = line.startsWith("{") && line.trimEnd().endsWith("}") && line.length < head.length;
  if (!isJsonLines) return "json";
  const has = (key: string) => new RegExp(`"${key}"\\s*:`).test(head);
  return has("alias") && has("task_id") && !has("entry") ? "metr" : "table";
}

const RESULT_NAME = /\.(json|jsonl|ndjson|eval|csv|tsv|zip|tar|tgz|gz)$/i;
const SYSTEM_LITTER = /(^|\/)(__MACOSX\/|\._|\.git\/|\.ipynb_checkpoints\/|node_modules\/)/;
const AGENT_LOG = /(^|\/)agent\/(trajectory[^/]*$|episode-\d+\/)/;

/** Among many files, only these are opened. A file given alone is opened whatever its name. */
export const mayHoldResults = (path: string) =>
  (RESULT_NAME.test(path) || marksPaperFolder(path)) && !SYSTEM_LITTER.test(path) && !AGENT_LOG.test(path);

export const namedAsLog = (path: string) => /\.(json|eval)$/i.test(path);

export const namedAsVerifierOutput = (path: string) => /(^|\/)(reward\.(txt|json)|ctrf\.json)$/.test(path);
