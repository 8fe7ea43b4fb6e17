import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { createApi, type Api } from "@/lib/client/api";
import { hostVariables } from "@/lib/env";
import { ownPath } from "@/lib/server/root";

/** Runs the built server for as long as `work` takes. `api` calls it as a maintainer. */
export async function withPortal<Result>(
  settings: Record<string, string>,
  work: (url: string, api: Api) => Promise<Result>,
): Promise<Result> {
  const token = randomBytes(20).toString("hex");
  const env: Record<string, string> = {
    ...hostVariables(),
    PORT: "0",
    ASSAY_ADMIN_TOKEN: token,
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
      if (url) return await work(url, createApi({ url, token }));
    }
    throw new Error("The server did not start.");
  } finally {
    server.kill();
    await closed;
  }
}
