import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { strToU8, zipSync } from "fflate";
import { stringify } from "smol-toml";
import { createApi, type Api } from "@/lib/client/api";
import { hostVariables } from "@/lib/env";
import { ownPath } from "@/lib/server/root";

/** Runs the built server, by default on an empty data folder, for as long as `work` takes. `api` calls it as a maintainer. */
export async function withPortal<Result>(
  settings: Record<string, string>,
  work: (url: string, api: Api, pid: number, token: string) => Promise<Result>,
): Promise<Result> {
  const token = randomBytes(20).toString("hex");
  const scratch = await mkdtemp(path.join(tmpdir(), "assay-bench-"));
  const env: Record<string, string> = {
    ...hostVariables(),
    PORT: "0",
    ASSAY_ADMIN_TOKEN: token,
    ASSAY_DATA_DIR: scratch,
    ASSAY_EXAMPLES: "false",
    ...settings,
  };
  const server = spawn(process.execPath, [ownPath("bin", "assay.mjs"), "serve"], {
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "exit");
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /running at (\S+)/.exec(line)?.[1];
      if (url) return await work(url, createApi({ url, token }), server.pid!, token);
    }
    throw new Error("The server did not start.");
  } finally {
    server.kill();
    await closed;
    await rm(scratch, { recursive: true, force: true });
  }
}

/** An agent as it is uploaded. */
export function agentArchive(manifest: object, files: Record<string, string> = {}): Blob {
  const texts = Object.entries({ "agent.toml": stringify(manifest), ...files });
  return new Blob([zipSync(Object.fromEntries(texts.map(([name, text]) => [name, strToU8(text)])))]);
}
