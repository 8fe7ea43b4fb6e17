import { gunzipSync } from "node:zlib";
import type { BoardSettings } from "@/lib/boards/build";
import { boardSchema, type Board } from "@/lib/contracts/api/boards";
import type { BoardData } from "@/lib/contracts/board-data";
import { Refusal } from "@/lib/contracts/errors";
import {
  SNAPSHOT_FORMAT,
  SNAPSHOT_ID_LENGTH,
  SNAPSHOT_VERSION,
  snapshotInputsSchema,
  type Snapshot,
  type UncheckedSnapshot,
} from "@/lib/contracts/snapshot";
import { DEFAULT_SEED, RESAMPLES } from "@/lib/scoring";
import { isFields } from "./json";
import { sha256 } from "./signature";
import { decodeText } from "./text";
import { formatBytes } from "./wording";

export const MAX_SNAPSHOT_BYTES = 256 * 2 ** 20;
const MAX_DEPTH = 32;

/** RFC 8785: no spaces, and keys in the order of their UTF-16 code units. */
function canonical(value: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) {
    throw new Refusal("invalid", `This is no snapshot: it is nested more than ${MAX_DEPTH} deep.`);
  }
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, depth + 1)).join(",")}]`;
  // A number too large to read must not pass for the null that JSON would write for it.
  if (!isFields(value)) return typeof value === "number" ? String(value) : JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key], depth + 1)}`).join(",")}}`;
}

/** The id and hash that a document's content gives, whichever it states. */
export function identify(document: UncheckedSnapshot): { id: string; hash: string } {
  const content = Object.entries(document).filter(([key]) => key !== "id" && key !== "hash");
  const hash = sha256(canonical(Object.fromEntries(content)));
  return { id: hash.slice(0, SNAPSHOT_ID_LENGTH), hash };
}

export interface Computed {
  board: Board;
  data: BoardData;
  settings: BoardSettings;
}

export function makeSnapshot({ board, data, settings }: Computed): Snapshot {
  // Runs under way count for nothing yet, and their progress would make each moment another snapshot.
  const settled = <Row>(rows: Row[]) => rows.map((row) => ({ ...row, pending: null }));
  const shown = new Set(board.entries.map(({ id }) => id));
  // The schemas drop what they do not declare. The trip through JSON leaves just what a reader will hash.
  const content = JSON.parse(
    JSON.stringify({
      ...snapshotInputsSchema.parse({
        settings: { ...settings, seed: settings.seed ?? DEFAULT_SEED, resamples: RESAMPLES },
        data: {
          ...data,
          entries: settled(data.entries.filter(({ id }) => shown.has(id))),
          withdrawn: board.withdrawn,
        },
      }),
      board: boardSchema.parse({ ...board, entries: settled(board.entries) }),
    }),
  ) as Pick<Snapshot, "settings" | "data" | "board">;
  const head = { format: SNAPSHOT_FORMAT, version: SNAPSHOT_VERSION } as const;
  return { ...head, ...identify({ ...head, ...content }), ...content };
}

export const snapshotTooLarge = (name: string) =>
  new Refusal(
    "too-large",
    `${name} is larger than ${formatBytes(MAX_SNAPSHOT_BYTES)}, the limit for a snapshot.`,
  );

const DOWNLOAD = "Download it from a snapshot's page, with the JSON button.";

function unpack(bytes: Uint8Array, name: string): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_SNAPSHOT_BYTES });
  } catch (cause) {
    if (cause instanceof RangeError) throw snapshotTooLarge(name);
    throw new Refusal("invalid", `${name} is a damaged gzip file. ${DOWNLOAD}`, {
      cause,
    });
  }
}

function parse(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Refusal("invalid", `${name} is not JSON, or is cut short. ${DOWNLOAD}`, { cause });
  }
}

function countKeys(document: unknown): number {
  let count = 0;
  for (const waiting = [document]; waiting.length > 0;) {
    const value = waiting.pop();
    if (typeof value !== "object" || value === null) continue;
    for (const inner of Object.values(value)) {
      waiting.push(inner);
      count += Number(!Array.isArray(value));
    }
  }
  return count;
}

/** Parsing keeps only the last value of a repeated key, so no hash would cover the first, which a reader sees. */
function repeatsKey(text: string, document: unknown): boolean {
  let [written, inString] = [0, false];
  for (const [token] of text.matchAll(/\\.|[":]/g)) {
    if (token === '"') inString = !inString;
    else if (!inString) written++;
  }
  return written > countKeys(document);
}

/** Refuses what is no snapshot at all. Whether a snapshot holds is for `recompute` to say. */
export function readSnapshot(bytes: Uint8Array, name: string): UncheckedSnapshot {
  const { text } = decodeText(unpack(bytes, name), name);
  const document = parse(text, name);
  if (!isFields(document) || document.format !== SNAPSHOT_FORMAT) {
    const isBoard = isFields(document) && ("board" in document || "baselines" in document);
    const reason = isBoard
      ? "it is a board, without the raw results behind it"
      : `it does not say "format": "${SNAPSHOT_FORMAT}"`;
    throw new Refusal("invalid", `${name} is not a snapshot: ${reason}. ${DOWNLOAD}`);
  }
  const { version } = document;
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) {
    throw new Refusal("invalid", `${name} is not a snapshot: its "version" is not a whole number from 1.`);
  }
  if (version > SNAPSHOT_VERSION) {
    throw new Refusal(
      "invalid",
      `${name} is a snapshot of format ${version}, and this release reads up to format ${SNAPSHOT_VERSION}. Update Assay.`,
    );
  }
  if (repeatsKey(text, document)) {
    throw new Refusal("invalid", `${name} was altered: one of its objects has a key twice. ${DOWNLOAD}`);
  }
  return document;
}
