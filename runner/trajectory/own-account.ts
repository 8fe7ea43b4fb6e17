import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { counted, formatBytes } from "@/lib/contracts/amounts";
import { TRAJECTORY_LIMITS } from "@/lib/contracts/atif";
import { hasCode, isRefusal, Refusal } from "@/lib/contracts/errors";
import { readAtif, type Thread } from "@/lib/formats/atif/read";
import { digest } from "./digests";
import type { RecordJournal } from "./journal";
import type { StepWriter } from "./writer";

const FILE = "trajectory.json";
const FLUSH_BYTES = 1024 * 1024;

/** Copies the steps of the agent's own file, if it left one, into a journal. Gives notices of what is wrong with it. */
export async function readOwnAccount(
  logsFolder: string,
  { journal, writer, signal }: { journal: RecordJournal; writer: StepWriter; signal: AbortSignal },
): Promise<string[]> {
  const firstSteps = new WeakMap<Thread, number>();
  const parents = new LRUCache<string, number>({ max: 10_000 });
  const skipped = { count: 0, first: "" };
  const notices: string[] = [];
  let steps = 0;
  let handle: FileHandle | null = null;
  try {
    handle = await openFile(path.join(logsFolder, FILE));
    if (!handle) return [];
    for await (const item of readAtif(chunksOf(handle, signal))) {
      if (item.type === "agent") writer.agent(item.agent);
      else if (item.type === "skipped") {
        skipped.count++;
        skipped.first ||= item.reason;
      } else {
        const { thread, step } = item;
        const conversation = firstSteps.get(thread);
        const parent = conversation === undefined && thread.id ? parents.get(digest(thread.id)) : undefined;
        const link = parent === undefined ? undefined : ({ kind: "delegated", step: parent } as const);
        const written = writer.step({ ...step, conversation, link });
        firstSteps.set(thread, conversation ?? written.step);
        for (const id of step.delegates) parents.set(digest(id), written.step);
        steps++;
      }
      if (writer.full) break;
      if (journal.bytes - journal.end > FLUSH_BYTES) await journal.flush();
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const extent = steps > 0 ? `was read only as far as ${counted(steps, "step")}` : "could not be read";
    notices.push(`The agent's ${FILE} ${extent}: ${error.message}.`);
  } finally {
    await handle?.close();
  }
  if (skipped.count > 0)
    notices.push(`Left out of the agent's ${FILE}: ${counted(skipped.count, "step")}. ${skipped.first}.`);
  return notices;
}

/** A link could name any file of the runner's, and opening a pipe would wait for ever. */
async function openFile(file: string): Promise<FileHandle | null> {
  try {
    return await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return null;
    if (hasCode(error, "ELOOP")) throw new Refusal("invalid", "it is a link, and links are not followed");
    if (hasCode(error, "EACCES")) throw new Refusal("invalid", "its permissions forbid reading it");
    throw hasCode(error, "ENXIO") ? notAFile() : error;
  }
}

async function* chunksOf(handle: FileHandle, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  if (!(await handle.stat()).isFile()) throw notAFile();
  for (let bytes = 0; ;) {
    signal.throwIfAborted();
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(64 * 1024));
    if (bytesRead === 0) return;
    if ((bytes += bytesRead) > TRAJECTORY_LIMITS.bytes)
      throw new Refusal("too-large", `it is larger than ${formatBytes(TRAJECTORY_LIMITS.bytes)}`);
    yield buffer.subarray(0, bytesRead);
  }
}

const notAFile = () => new Refusal("invalid", "it is not a plain file");
