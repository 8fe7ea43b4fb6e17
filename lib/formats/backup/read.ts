import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { gunzip as gunzipWhole } from "node:zlib";
import type { z } from "zod";
import {
  BACKUP_FORMAT,
  BACKUP_VERSION,
  contentsSchema,
  manifestSchema,
  MAX_PART_BYTES,
  type BackupContents,
  type BackupManifest,
  type BackupSummary,
} from "@/lib/contracts/backup";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import { Refusal } from "@/lib/contracts/errors";
import { peek } from "../bundle/chunks";
import { Damaged, damaged } from "../bundle/damaged";
import { gunzip } from "../bundle/gunzip";
import { readTar } from "../bundle/read-tar";
import type { Chunks } from "../bundle/types";
import { fieldsOf } from "../json";
import { formatBytes, quote } from "../wording";
import { BLOB, CHECKSUM, Checksum, CONTENTS, MANIFEST, PART } from "./layout";

const MAX_JSON_BYTES = 4 * 2 ** 20;
const ANY_SIZE = { ...TASK_LIMITS, maxBytes: Infinity };

/** Nothing that it is given can be trusted until `readBackup` has resolved. */
export interface BackupVisitor {
  manifest?(manifest: BackupManifest): unknown;
  /** Each line is a JSON array: the columns' values as PostgreSQL writes them, or null. */
  rows?(table: BackupManifest["tables"][number], lines: string): Promise<void>;
  /** It must read all of `content`. Then `isSound` says whether those bytes have that hash. */
  blob?(sha256: string, content: Chunks, isSound: () => boolean): Promise<void>;
}

/** Reads a backup once, from start to end, and refuses it unless every byte is as it was written. */
export async function readBackup(source: Chunks, name: string, visitor: BackupVisitor = {}) {
  const { head, all, release } = await peek(source, 2);
  let begun = false;
  try {
    return await readEntries(head[0] === 0x1f && head[1] === 0x8b ? gunzip(all) : all, name, {
      ...visitor,
      manifest: (manifest) => ((begun = true), visitor.manifest?.(manifest)),
    });
  } catch (cause) {
    if (!(cause instanceof Damaged)) throw cause;
    const message = begun
      ? `${name} is damaged or cut short: ${cause.reason}. Use another copy, or an earlier backup.`
      : `${name} is not a backup of Assay's, or its start is damaged: ${head.length === 0 ? "it is empty" : cause.reason}. Give the file that \`assay backup\` wrote, decrypted if you encrypted it.`;
    throw new Refusal("invalid", message, { cause });
  } finally {
    release();
  }
}

async function readEntries(tar: Chunks, name: string, visitor: BackupVisitor): Promise<BackupSummary> {
  const checksum = new Checksum();
  let manifest: BackupManifest | undefined;
  let contents: BackupContents | undefined;
  let ended = false;

  for await (const entry of readTar(tar, ANY_SIZE)) {
    const misplaced = () => damaged(`${quote(entry.name)} does not belong where it is`);
    if (!manifest && entry.name !== MANIFEST) throw damaged(`it does not begin with ${MANIFEST}`);
    if (entry.kind !== "file" || ended || (contents && entry.name !== CHECKSUM)) throw misplaced();
    const content = checksum.add(entry.name, entry.content);
    const atMost = (maxBytes: number, chunks: Chunks = content) => {
      if (entry.bytes > maxBytes) throw damaged(`${quote(entry.name)} is over ${formatBytes(maxBytes)}`);
      return buffer(chunks);
    };
    const table = manifest?.tables[Number(PART.exec(entry.name)?.[1])];
    const blob = BLOB.exec(entry.name)?.[1];

    if (!manifest) {
      manifest = parseManifest(parseJson(await atMost(MAX_JSON_BYTES), MANIFEST), name);
      await visitor.manifest?.(manifest);
    } else if (table) {
      const part = await atMost(MAX_PART_BYTES);
      if (visitor.rows) await visitor.rows(table, await inflate(part, entry.name));
    } else if (blob) {
      await (visitor.blob ? visitor.blob(blob, content, () => checksum.last === blob) : drain(content));
    } else if (entry.name === CONTENTS) {
      contents = checked(contentsSchema, parseJson(await atMost(MAX_JSON_BYTES), CONTENTS), CONTENTS);
    } else if (entry.name === CHECKSUM) {
      if ((await atMost(MAX_JSON_BYTES, entry.content)).toString() !== checksum.end())
        throw damaged("its checksum does not match what it holds");
      ended = true;
    } else throw misplaced();
  }
  if (!manifest || !contents || !ended) throw damaged("its end is missing");
  return { manifest, contents };
}

function parseManifest(value: unknown, name: string): BackupManifest {
  const { format, version, assay } = fieldsOf(value);
  if (format === BACKUP_FORMAT && typeof version === "number" && version > BACKUP_VERSION) {
    throw new Refusal(
      "invalid",
      `${name} is in format ${version}, from Assay ${quote(String(assay))}, and this Assay reads up to format ${BACKUP_VERSION}. Upgrade Assay first.`,
    );
  }
  return checked(manifestSchema, value, MANIFEST);
}

function parseJson(bytes: Buffer, name: string): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch (cause) {
    throw damaged(`${name} is not JSON`, cause);
  }
}

function checked<Value>(schema: z.ZodType<Value>, value: unknown, name: string): Value {
  const { data, error } = schema.safeParse(value);
  if (error) throw damaged(`${name} has no valid ${quote(error.issues[0]!.path.join("."))}`, error);
  return data;
}

async function inflate(part: Buffer, name: string): Promise<string> {
  try {
    return (await promisify(gunzipWhole)(part, { maxOutputLength: MAX_PART_BYTES })).toString();
  } catch (cause) {
    throw damaged(`${quote(name)} cannot be unpacked`, cause);
  }
}

async function drain(chunks: AsyncIterator<unknown>): Promise<void> {
  while (!(await chunks.next()).done);
}
