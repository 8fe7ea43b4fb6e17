import { appendFileSync, createReadStream } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { messageOf, Refusal } from "@/lib/contracts/errors";
import { unpackBundle } from "@/lib/formats/bundle";
import { quote } from "@/lib/formats/wording";
import type { LocalOutcome, LogChunk } from "./run";

/** By kind of archive, the folder that it is unpacked to. */
const FOLDERS = { workspace: "workspace", logs: "agent-logs", reproduction: "reproduction" };

/** The folder in which a run's files are kept. */
export class Out {
  private constructor(readonly dir: string) {}

  static async open(given: string): Promise<Out> {
    const held = await mkdir(given, { recursive: true })
      .then(() => readdir(given))
      .catch((cause: unknown) => {
        throw new Refusal("invalid", `--out: ${quote(given)} cannot be made a folder: ${messageOf(cause)}`);
      });
    if (held.length > 0)
      throw new Refusal("invalid", `--out: ${quote(given)} is not empty. Name a new or empty folder.`);
    return new Out(path.resolve(given));
  }

  /** At once, so that a run which is interrupted leaves its logs. */
  log({ source, text }: LogChunk): void {
    appendFileSync(path.join(this.dir, `${source}.log`), text);
  }

  async keep({ archives, findings }: LocalOutcome, result: unknown): Promise<void> {
    for (const [name, value] of Object.entries({ result, findings }))
      await writeFile(path.join(this.dir, `${name}.json`), `${JSON.stringify(value, null, 2)}\n`);
    for (const [kind, folder] of Object.entries(FOLDERS)) {
      const archive = archives.get(kind);
      if (!archive) continue;
      const expected = { kind: "workspace" as const, hash: archive.hash, limits: WORKSPACE_LIMITS };
      await unpackBundle(createReadStream(archive.archivePath), path.join(this.dir, folder), expected);
    }
  }
}
