import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import { lockFolder } from "@/lib/formats/folder-lock";
import type { Closers } from "./closers";

const secretsSchema = z.object({ secret: z.string().min(32), localRunnerId: z.uuid() });

/** Takes the data folder for this process, and generates its secrets if it is new. */
export function openDataFolder(dir: string, closers: Closers): z.infer<typeof secretsSchema> {
  closers.add(lockDataFolder(dir));
  return readSecrets(secretsFile(dir));
}

const secretsFile = (dir: string) => path.join(dir, "secrets.json");

/** The folder's secrets if it has them. None is generated. */
export const storedSecrets = (dir: string) =>
  existsSync(secretsFile(dir)) ? readSecrets(secretsFile(dir)) : null;

export const storedSecret = (dir: string) => storedSecrets(dir)?.secret ?? null;

export function lockDataFolder(dir: string): () => void {
  try {
    return lockFolder(
      dir,
      (holder) =>
        `Another Assay server (${holder}) is already using the data folder ${dir}, and two would corrupt its database. Stop that one, or set ASSAY_DATA_DIR to another folder.`,
    );
  } catch (cause) {
    if (isRefusal(cause)) throw cause;
    throw new Refusal("invalid", `ASSAY_DATA_DIR (${dir}) cannot be used: ${messageOf(cause)}.`, { cause });
  }
}

function readSecrets(file: string) {
  if (!existsSync(file)) {
    const secrets = { secret: randomBytes(32).toString("base64url"), localRunnerId: randomUUID() };
    writeFileSync(`${file}.new`, `${JSON.stringify(secrets, null, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  try {
    return secretsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch (cause) {
    throw new Refusal(
      "conflict",
      `${file} cannot be read. Restore it; or delete it to get a new one, and then rotate each remote runner's secret.`,
      { cause },
    );
  }
}
