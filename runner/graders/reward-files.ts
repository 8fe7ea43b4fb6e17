import { constants } from "node:fs";
import { chmod, lstat, open } from "node:fs/promises";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { hasCode, Refusal } from "@/lib/contracts/errors";
import { MAX_REWARD_BYTES } from "@/lib/formats/reward";

export async function readRewardFiles(dir: string): Promise<{ json?: Uint8Array; txt?: Uint8Array }> {
  return { json: await readPlainFile(dir, "reward.json"), txt: await readPlainFile(dir, "reward.txt") };
}

/**
 * Call only once the grader's processes have ended. A link would have the runner read a file of the host's, so
 * `name` must lie right in `dir`. Of a longer file it gives one byte more than `maxBytes`.
 */
export async function readPlainFile(
  dir: string,
  name: string,
  maxBytes = MAX_REWARD_BYTES,
): Promise<Uint8Array | undefined> {
  const file = path.join(dir, name);
  try {
    if (!(await lstat(file)).isFile()) throw new Refusal("invalid", `${name} is not a plain file.`);
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
  await chmod(file, 0o600);
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW);
  return buffer(handle.createReadStream({ end: maxBytes }));
}
