import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { webUrlSchema } from "@/lib/contracts/common";
import { hasCode, messageOf, Refusal } from "@/lib/contracts/errors";

const loginSchema = z.object({ url: webUrlSchema, token: z.string() });
export type Login = z.infer<typeof loginSchema>;

export async function readLogin(file: string): Promise<Login | null> {
  try {
    return loginSchema.parse(JSON.parse(await readFile(file, "utf8")));
  } catch (cause) {
    if (hasCode(cause, "ENOENT", "ENOTDIR")) return null;
    // The parser's message would quote the file, token and all.
    throw new Refusal(
      "invalid",
      `The saved login in ${file} cannot be read. Run \`assay login URL\` again.`,
      {
        cause,
      },
    );
  }
}

/** Replaces the file whole, so that it takes neither the mode nor half the content of an older one. */
export async function saveLogin(file: string, login: Login): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(draft, `${JSON.stringify(login, null, 2)}\n`, { mode: 0o600, flag: "wx" });
    await rename(draft, file);
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new Refusal(
      "unavailable",
      `The login cannot be saved (${messageOf(cause)}). Set XDG_CONFIG_HOME to a folder that you can write to, or use ASSAY_URL and ASSAY_TOKEN.`,
      { cause },
    );
  }
}

/** False if there was none. */
export async function removeLogin(file: string): Promise<boolean> {
  try {
    await rm(file);
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return false;
    throw error;
  }
}
