import { DrizzleQueryError } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLIENT_HEADER } from "@/lib/contracts/address";
import { RUNNER_HEADER } from "@/lib/contracts/protocol";
import { portalSettings } from "@/lib/env";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { openFront } from ".";
import { createLog } from "../log";
import { clientFinder } from "./clients";
import { Throttle } from "./throttle";

function keptLog() {
  const lines = [];
  return { lines, log: createLog("info", { write: (line) => lines.push(JSON.parse(line)) }) };
}

async function start(env = {}) {
  const { lines, log } = keptLog();
  const front = await openFront(portalSettings(env), log, false);
  const { url, close } = await listenOnLoopback(front.handle);
  onTestFinished(close);
  async function ask(path, headers = {}, method = "GET") {
    const reply = await fetch(url + path, { headers, method });
    return { status: reply.status, headers: Object.fromEntries(reply.headers), text: await reply.text() };
  }
  return { front, lines, log, ask };
}

const from = (address) => ({ "x-forwarded-for": address });

test.each([
  ["a visitor", "198.51.100.7", undefined, "198.51.100.7"],
  ["a visitor who names another", "198.51.100.7", "192.0.2.1", "198.51.100.7"],
  ["a proxy here, after what its client made up", "::1", "192.0.2.1, 198.51.100.7", "198.51.100.7"],
  ["two proxies", "::ffff:10.1.0.5", "192.0.2.1, 198.51.100.7:4711, 10.9.9.9", "198.51.100.7"],
  ["a proxy that names no address", "10.1.0.5", "192.0.2.1, unknown", "10.1.0.5"],
  ["an IPv6 network", "127.0.0.1", "[2001:db8:1:2:3::4]:443", "2001:db8:1:2::/64"],
  ["this machine", "127.0.0.1", undefined, null],
])("the client of %s", (_, remoteAddress, forwarded, subject) => {
  const clientOf = clientFinder(["10.1.0.0/16", "10.9.9.9", "fd00::/8"], keptLog().log);
  expect(clientOf({ socket: { remoteAddress }, headers: from(forwarded) }).subject).toBe(subject);
});

test("a minute's requests come back evenly, and are not saved up", () => {
  let now = 0;
  const throttle = new Throttle(6, () => now);
  const burst = () =>
    Array.from({ length: 20 }).filter(() => !throttle.waitSec("a") && !throttle.charge("a", 1)).length;
  expect([burst(), throttle.waitSec("a"), throttle.waitSec("b")]).toEqual([6, 10, 0]);
  now += 25_000;
  expect(burst()).toBe(2);
  now += 3_600_000;
  expect(burst()).toBe(6);
});

test("an address is held to its rate, but for cached pages, assets, probes and what a runner signs", async () => {
  vi.spyOn(performance, "now").mockReturnValue(1000);
  onTestFinished(() => vi.restoreAllMocks());
  const { front, ask } = await start({ ASSAY_REQUESTS_PER_MINUTE: "2" });
  front.serve(null, ({ url, method, headers }, response) => {
    if (method === "OPTIONS") return response.writeHead(204).end();
    if (url === "/") response.setHeader("cache-status", "Assay; hit");
    response.writeHead(url.endsWith("hello") ? 401 : 200).end(headers[CLIENT_HEADER]);
  });
  async function thrice(path, method = "GET", headers = from("192.0.2.1")) {
    const statuses = [];
    while (statuses.length < 3) statuses.push((await ask(path, headers, method)).status);
    return statuses;
  }
  for (const path of ["/", "/_next/static/a.js", "/healthz"])
    expect(await thrice(path)).toEqual([200, 200, 200]);
  expect(await thrice("/account")).toEqual([200, 200, 429]);
  expect((await ask("/account", from("192.0.2.1"))).headers["retry-after"]).toBe("30");
  const runner = { ...from("192.0.2.1"), [RUNNER_HEADER]: "one" };
  expect(await thrice("/api/v1/runner/events", "POST", runner)).toEqual([200, 200, 200]);
  expect(await thrice("/api/v1/runner/hello", "OPTIONS")).toEqual([204, 204, 204]);
  expect(await thrice("/api/v1/runner/hello", "POST")).toEqual([401, 401, 429]);
  expect(await thrice("/api/v1/runner/events", "POST", runner)).toEqual([200, 200, 200]);
  expect(await thrice("/account", "GET", {})).toEqual([200, 200, 200]);
  expect((await ask("/account", { ...from("192.0.2.2"), [CLIENT_HEADER]: "" })).text).toBe("192.0.2.2");
});

test("a wrong method is told the right ones, with the headers of any other reply", async () => {
  const { ask } = await start({ ASSAY_PUBLIC_URL: "https://assay.test" });
  expect(await ask("/api/v1/health", {}, "DELETE")).toMatchObject({
    status: 405,
    text: expect.stringContaining("/api/v1/health does not take DELETE"),
    headers: {
      allow: "GET, HEAD, OPTIONS",
      "content-type": "application/problem+json",
      "x-content-type-options": "nosniff",
      "strict-transport-security": "max-age=31536000",
    },
  });
  expect((await ask("/api/v1/submissions/check")).headers.allow).toBe("POST, OPTIONS");
  expect((await ask("/benchmarks/starter", {}, "POST")).headers.allow).toBe("GET, HEAD");
  expect((await ask("/nowhere", {}, "POST")).status).toBe(404);
  expect((await ask("//api/v1/submissions", {}, "POST")).text).toContain("Assay is starting");
});

test("it is alive throughout, and ready only while it serves and has its database", async () => {
  const { front, ask } = await start();
  const statuses = () => Promise.all(["/healthz", "/readyz", "/"].map(async (at) => (await ask(at)).status));
  expect(await statuses()).toEqual([200, 503, 503]);
  await expect(ask("/", { rsc: "1" })).rejects.toThrow("fetch failed");
  const db = { execute: () => Promise.resolve([]) };
  front.serve({ db }, (_, response) => response.end());
  expect(await statuses()).toEqual([200, 200, 200]);
  db.execute = () => Promise.reject(new Error("down"));
  expect((await ask("/readyz")).text).toContain("The database does not answer");
  db.execute = () => Promise.resolve([]);
  front.turnAway();
  expect(await statuses()).toEqual([200, 503, 200]);
  expect((await ask("/")).headers.connection).toBe("close");
  expect((await ask("/metrics")).status).toBe(404);
});

test("an error is logged under its request's id, without the values of its query or its path's token", async () => {
  const { front, lines, log, ask } = await start();
  front.serve(null, async ({ url }, response) => {
    await Promise.resolve();
    const cause = new DrizzleQueryError("select $1", ["a lab's\nsecret"], new Error("timeout"));
    log.error({ err: new Error("It failed", { cause }), path: url });
    log.error({ err: cause });
    response.end();
  });
  await ask("/reviewers/secret?token=secret", { "x-request-id": "from-the-proxy" });
  expect(lines.slice(0, 2)).toMatchObject([
    { requestId: "from-the-proxy", path: "/reviewers/[token]" },
    { err: { message: expect.stringMatching(/select \$1.*timeout/) } },
  ]);
  expect(JSON.stringify(lines)).not.toContain("secret");
  expect(log.tally.errors).toBe(2);
  expect((await ask("/healthz", { "x-request-id": '"odd" text' })).headers["x-request-id"]).toHaveLength(36);
});
