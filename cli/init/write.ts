import { lstat, mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";

const exists = (file: string) =>
  lstat(file).then(
    () => true,
    () => false,
  );

/** Writes all the files or none, and replaces nothing. */
export async function writeNewFiles(dir: string, files: Map<string, Uint8Array>): Promise<void> {
  const taken = [];
  for (const name of files.keys()) if (await exists(path.join(dir, name))) taken.push(name);
  if (taken.length > 0) {
    throw new Refusal(
      "invalid",
      `${dir} already has ${taken.join(", ")}. Nothing was written: name a new folder.`,
    );
  }

  const written: string[] = [];
  try {
    await mkdir(dir, { recursive: true });
    for (const [name, bytes] of files) {
      await mkdir(path.dirname(path.join(dir, name)), { recursive: true });
      await writeFile(path.join(dir, name), bytes, { flag: "wx" });
      written.push(name);
    }
  } catch (error) {
    await Promise.all(written.map((name) => rm(path.join(dir, name))));
    const blocked = hasCode(error, "ENOTDIR") || (hasCode(error, "EEXIST") && !(await exists(`${dir}/.`)));
    const reason = blocked ? "a file is in the folder's place" : messageOf(error);
    throw new Refusal("invalid", `Cannot write to ${dir}: ${reason}.`, { cause: error });
  }
}

export const forShell = (text: string) =>
  /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
