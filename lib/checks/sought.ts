import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, readFile, realpath, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { MB } from "@/lib/contracts/amounts";
import { TASK_LIMITS } from "@/lib/contracts/bundle-limits";
import type { TaskSpec } from "@/lib/contracts/task";
import { DOCKERFILE, readDockerfile } from "@/lib/formats/dockerfile";
import { readCopies } from "@/lib/formats/dockerfile-copies";
import { sha256OfFile } from "@/lib/formats/file-digest";
import { SOLUTION } from "./solution";
import { filesUnder } from "./task-files";

/** Each file is sought by its digest. Its beginning is also sought for near copies, the smallest files first. */
const SAMPLE = { eachBytes: 2 * MB, allBytes: 32 * MB, files: 2000 };

/** Where a Dockerfile that only copies puts its files. */
async function copiedTo(taskDir: string): Promise<string[]> {
  if (!existsSync(path.join(taskDir, DOCKERFILE))) return [];
  const copies = readCopies(readDockerfile(await readFile(path.join(taskDir, DOCKERFILE))), "");
  return "why" in copies ? [] : copies.copyings.map(({ target }) => target);
}

/** Writes what agents/checks/search.mjs is to look for, in that agent's folder. */
export async function writeSought(taskDir: string, spec: TaskSpec, agentDir: string): Promise<void> {
  const given = path.join(await realpath(taskDir), "environment", path.sep);
  const files = [
    ...(await filesUnder(taskDir, "tests", TASK_LIMITS.maxFiles)),
    ...(await filesUnder(taskDir, SOLUTION)),
    // A link into the starting files says that they are shared on purpose.
  ].filter(({ source, bytes }) => bytes > 0 && !source.startsWith(given));

  await mkdir(path.join(agentDir, "samples"));
  const secrets = [];
  let room = SAMPLE.allBytes;
  for (const [index, { name, source, bytes }] of files.sort((a, b) => a.bytes - b.bytes).entries()) {
    room -= Math.min(bytes, SAMPLE.eachBytes);
    const sample = room >= 0 && index < SAMPLE.files ? `samples/${index}` : null;
    if (sample)
      await pipeline(
        createReadStream(source, { end: SAMPLE.eachBytes - 1 }),
        createWriteStream(path.join(agentDir, sample)),
      );
    secrets.push({ name, bytes, sha256: await sha256OfFile(source), sample });
  }
  const sought = {
    secrets,
    visible: spec.visible ?? [],
    hasImage: spec.image !== null || spec.dockerfile === "builds",
    copiedTo: await copiedTo(taskDir),
  };
  await writeFile(path.join(agentDir, "sought.json"), JSON.stringify(sought));
}
