import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { seedDataFolder } from "./seed";
import { createApi } from "@/lib/client/api";
import { assay, lacksSandbox, ROOT, scratchFolder, startPortal } from "./portal";

export const BASELINE = path.join(ROOT, "examples", "agents", "baseline");
export const STARTER = ["--benchmark", "starter"];
export const PATIENTLY = { timeout: 120_000, interval: 250 };

export const scratch = scratchFolder();
const dataDir = path.join(scratch, "data");
/** Each test file that imports this gets a portal of its own, for all its tests. */
export let portal, admin, api;

beforeAll(async () => {
  await seedDataFolder(dataDir);
  portal = await startPortal({ dataDir, env: { ASSAY_EXAMPLES: "false" } });
  admin = { ASSAY_URL: portal.url, ASSAY_TOKEN: portal.adminToken };
  api = createApi({ url: portal.url, token: portal.adminToken });
});

afterAll(async () => {
  await portal?.stop();
  rmSync(scratch, { recursive: true, force: true });
});

/** After a test has stopped the portal: the same folder, token and address. */
export async function startAgain() {
  const env = {
    ASSAY_EXAMPLES: "false",
    ASSAY_ADMIN_TOKEN: portal.adminToken,
    PORT: new URL(portal.url).port,
  };
  portal = await startPortal({ dataDir, env });
}

export const run = (args, env = {}) => assay(args, { env: { ...admin, ...env } });

export async function json(args, env = {}) {
  const result = await run([...args, "--json"], env);
  expect(result.status, result.stderr).toBe(0);
  return JSON.parse(result.stdout);
}

export function expectError({ status, stdout, stderr }, exitCode, cause) {
  expect(stderr).toMatch(/^assay: .+\n$/);
  expect(stderr).toMatch(cause);
  expect({ status, stdout }).toEqual({ status: exitCode, stdout: "" });
}

export function folder(files = {}) {
  const dir = path.join(scratch, randomUUID());
  mkdirSync(dir);
  for (const [name, content] of Object.entries(files)) writeFileSync(path.join(dir, name), content);
  return dir;
}

export const file = (name, content) => path.join(folder({ [name]: content }), name);

export const agent = (name, script) =>
  folder({ "agent.toml": `name = "${name}"\ncommand = "sh main.sh"\n`, "main.sh": script });

export const needsSandbox = ({ skip }) => skip(lacksSandbox(portal));

/** A server for one test, which notes the requests that it gets. */
export async function serve(handle) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const reply = (response, body, status = 200) =>
  response
    .writeHead(status, { "content-type": status < 400 ? "application/json" : "application/problem+json" })
    .end(JSON.stringify(body));

export const refusing = (status) =>
  serve((_request, response) => reply(response, { status, code: "refused", detail: "Not now." }, status));
