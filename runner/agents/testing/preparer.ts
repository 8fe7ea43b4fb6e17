import { randomUUID } from "node:crypto";
import { createReadStream, mkdirSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeFiles, unpackBundle } from "@/lib/formats/bundle";
import { TaskCache } from "../../task-cache";
import { prepareAgent } from "../prepare";

/** Prepares agents in a sandbox of `useSandbox`, with a cache of its own. */
export function preparerFor({ dir, sandbox }, settings) {
  const cache = new TaskCache(path.join(dir, "cache"), 2 ** 30);

  /** Gives the agent or the verdict, with the log. A fault of ours is given as the status `infrastructure`. */
  return async function prepare(manifest, { privateSource = true, ...change } = {}) {
    const scratch = path.join(dir, randomUUID());
    mkdirSync(scratch);
    const files = new Map([["agent.toml", Buffer.from(stringify({ name: "probe", ...manifest }))]]);
    const { hash, archivePath } = await freezeFiles(files, { scratchDir: scratch, limits: AGENT_LIMITS });
    let log = "";
    const preparation = {
      ...{ cache, sandbox, settings, scratch, taskImage: null, signal: new AbortController().signal },
      request: { agent: hash, privateSource },
      fetchBundle: (to) =>
        unpackBundle(createReadStream(archivePath), to, { kind: "agent", hash, limits: AGENT_LIMITS }),
      logs: {
        note: (line) => (log += `${line}\n`),
        open: () => ({ write: (chunk) => void (log += chunk), end() {} }),
      },
      ...change,
    };
    const outcome = await prepareAgent(preparation, async (agent) => ({ status: "ready", ...agent })).catch(
      ({ message }) => ({ status: "infrastructure", detail: message }),
    );
    return { ...outcome, log };
  };
}
