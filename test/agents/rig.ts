import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { vi } from "vitest";
import { createApi } from "@/lib/client/api";
import { isFinal } from "@/lib/contracts/status";
import { startProvider } from "@/runner/gateway/testing/provider";
import { assay, scratchFolder, spawnAssay, startPortal } from "../support/portal";
import { startPackageIndex } from "./package-index";

export const until = (condition) => vi.waitUntil(condition, { timeout: 600_000, interval: 250 });

/** The built portal and runner, with a lab that has stored its keys. Only the provider and the index are played. */
export async function startRig(slugs) {
  const key = `sk-test-${randomBytes(16).toString("hex")}`;
  const provider = await startProvider({ key });
  const index = await startPackageIndex(slugs);
  const portal = await startPortal({ env: { ASSAY_EXAMPLES: "false", ASSAY_LOCAL_RUNNER: "false" } });
  const api = createApi({ url: portal.url, token: portal.adminToken });

  async function command(args, input = "") {
    const env = { ASSAY_URL: portal.url, ASSAY_TOKEN: portal.adminToken };
    const { status, stdout, stderr } = await assay([...args, "--json"], { env, input });
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) await command(["secret", "set", name], key);

  const { id, secret } = await command(["runner-add", "agents"]);
  const dataDir = scratchFolder();
  const env = {
    ...index.settings,
    ASSAY_URL: portal.url,
    ASSAY_RUNNER_ID: id,
    ASSAY_RUNNER_SECRET: secret,
    ASSAY_DATA_DIR: dataDir,
    ASSAY_SANDBOX: "bubblewrap",
    ASSAY_UPSTREAMS: `openai=${provider.url},anthropic=${provider.url}`,
  };
  let runner = spawnAssay(["runner"], { env });
  const isOnline = async () => (await api("GET /runners", {})).items.some((runner) => runner.online);
  await Promise.race([until(isOnline), runner.done.then(({ stderr }) => Promise.reject(new Error(stderr)))]);

  return {
    key,
    provider,
    api,
    async submit(slug, model) {
      const options = ["--benchmark", "starter", "--track", "research", "--smoke"];
      return (await command(["submit", "--ready", slug, "--model", model, ...options])).runs[0].id;
    },
    hasEnded: async (id) => isFinal((await api("GET /runs/{id}", { params: { id } })).status),
    logOf: async (id) => (await api("GET /runs/{id}/logs/download", { params: { id } })).text(),
    workspaceHas(file) {
      const attempts = path.join(dataDir, "runner", "attempts");
      return (
        existsSync(attempts) &&
        readdirSync(attempts).some((id) => existsSync(path.join(attempts, id, "workspace", file)))
      );
    },
    async crashRunner() {
      await runner.kill("SIGKILL");
      runner = spawnAssay(["runner"], { env });
    },
    async close() {
      await runner.kill();
      await portal.stop();
      await provider.close();
      index.close();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
