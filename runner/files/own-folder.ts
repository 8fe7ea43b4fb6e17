import { chmod, lstat, mkdir } from "node:fs/promises";
import { Refusal } from "@/lib/contracts/errors";

/** Makes a folder that only this user can enter, in a place where others may have made one of that name first. */
export async function ownFolder(dir: string): Promise<string> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const stats = await lstat(dir);
  if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid))
    throw new Refusal("conflict", `${dir} is a link, or another user's. Have it removed.`);
  await chmod(dir, 0o700);
  return dir;
}
