import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { agentFiles, HAND_IN_BASELINE, zipOf } from "../../../e2e/support/agents";
import { createApi } from "../../../lib/client/api";
import { scratchFolder, spawnAssay, startPortal } from "../../support/portal";

export const PATIENTLY = { timeout: 120_000, interval: 100 };

/** What portals on one database share. */
export const sharedSettings = (databaseUrl, more = {}) => ({
  DATABASE_URL: databaseUrl,
  ASSAY_SECRET: randomBytes(24).toString("hex"),
  ASSAY_ADMIN_TOKEN: randomBytes(24).toString("hex"),
  ...more,
});

/** A built portal with no runner, no examples and an API client. `at` is its own address, whatever its public one. */
export async function startInstance(env, dataDir = scratchFolder()) {
  const portal = await startPortal({
    dataDir,
    env: { ASSAY_LOCAL_RUNNER: "false", ASSAY_EXAMPLES: "false", ...env },
  });
  const at = Number(env.PORT) ? `http://127.0.0.1:${env.PORT}` : portal.url;
  return {
    ...portal,
    at,
    api: createApi({ url: at, token: portal.adminToken }),
    async remove() {
      await portal.kill("SIGKILL");
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

/** A runner in a process of its own, which fetches its work. */
export async function addRunner(portal, { parent = undefined, env = {} } = {}) {
  const { id, secret } = await portal.api("POST /runners", { body: { name: "apart" } });
  const dataDir = parent ? path.join(parent, "runner-data") : scratchFolder();
  mkdirSync(dataDir, { recursive: true });
  const identity = { ASSAY_URL: portal.at, ASSAY_RUNNER_ID: id, ASSAY_RUNNER_SECRET: secret };
  const runner = spawnAssay(["runner"], {
    env: { ...identity, ASSAY_DATA_DIR: dataDir, ASSAY_RUNNER_POLL: "true", ASSAY_RUNNER_SLOTS: "2", ...env },
  });
  await runner.waitForOutput(/fetches its work/);
  const attempts = path.join(dataDir, "runner", "attempts");
  return {
    ...runner,
    held: () => readdirSync(attempts),
    /** Lets the agent of `submitWaiting` go on. */
    release() {
      for (const attempt of readdirSync(attempts)) {
        const workspace = path.join(attempts, attempt, "workspace");
        if (existsSync(workspace)) writeFileSync(path.join(workspace, "go"), "");
      }
    },
    async remove() {
      await runner.kill();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

export const agentArchive = (script) => new Blob([zipOf(agentFiles("patient", script))]);

export const submitSmoke = (portal, archive) =>
  portal.api("POST /submissions", { archive, query: { benchmark: "starter", smoke: true } });

/** One run, whose agent prints "Waiting." and then hands in the baseline once it is released. */
export async function submitWaiting(portal) {
  const script = `echo Waiting.\nuntil [ -e go ]; do sleep 0.1; done\n${HAND_IN_BASELINE}`;
  const { runs } = await submitSmoke(portal, agentArchive(script));
  return runs[0].id;
}

export const runOf = (portal, id) => portal.api("GET /runs/{id}", { params: { id } });

export async function logOf(portal, id) {
  const { chunks } = await portal.api("GET /runs/{id}/logs", { params: { id } });
  return chunks.map(({ text }) => text).join("");
}

export const ask = (portal, address, init = {}) =>
  fetch(portal.at + address, {
    ...init,
    headers: { authorization: `Bearer ${portal.adminToken}`, "content-type": "application/json" },
  });

/** Small writes, each an audited transaction, with a record of those that the portal acknowledged. */
export function writes(portal) {
  const acknowledged = [];
  return {
    acknowledged,
    async one(through = portal) {
      const name = `written-${randomUUID()}`;
      const reply = await ask(through, "/api/v1/runners", { method: "POST", body: JSON.stringify({ name }) });
      const { detail } = await reply.json();
      if (reply.ok) acknowledged.push(name);
      return { status: reply.status, detail, retryAfter: reply.headers.get("retry-after") };
    },
    async lost(through = portal) {
      const stored = new Set();
      for (
        let offset = 0, items;
        (items = await runnersFrom(through, offset)).length > 0;
        offset += items.length
      )
        for (const { name } of items) stored.add(name);
      return acknowledged.filter((name) => !stored.has(name));
    },
  };
}

const runnersFrom = async (portal, offset) => (await portal.api("GET /runners", { query: { offset } })).items;
