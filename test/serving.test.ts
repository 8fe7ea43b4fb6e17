import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { entry, table } from "@/lib/services/imports/testing/results";
import { caller, ok, refused } from "@/lib/services/testing/caller";
import { assay, startPortal } from "./support/portal";

const METRICS_TOKEN = "for-prometheus-and-no-one-else";
let portal;
beforeAll(async () => {
  const env = { ASSAY_LOCAL_RUNNER: "false", ASSAY_METRICS_TOKEN: METRICS_TOKEN };
  portal = await startPortal({ env: { ...env, ASSAY_LOG_LEVEL: "info", ASSAY_EXAMPELS: "false" } });
});
afterAll(() => portal.stop());

const withToken = (token) => caller(portal.url, { authorization: `Bearer ${token}` });

function add(name, options = {}) {
  const results = table(entry(name, { only: [0.1, 0.2, 0.3] }));
  return ok(
    withToken(portal.adminToken).post("/imports", { benchmark: "served", create: {}, results, ...options }),
  );
}

async function visit(path, headers = {}) {
  const reply = await fetch(`${portal.url}${path}`, { headers });
  const cached = reply.headers.get("cache-status") === "Assay; hit";
  return { status: reply.status, headers: reply.headers, cached, text: await reply.text() };
}

test("a board is served from the cache until an import changes it, and never with a private entry", async () => {
  await add("first-agent");
  await add("secret-agent", { private: true });
  const paths = ["/benchmarks/served", "/api/v1/benchmarks/served/leaderboard"];
  const tags = new Map();
  for (const path of paths) {
    const made = await visit(path);
    expect(made).toMatchObject({ status: 200, cached: false, text: expect.stringContaining("first-agent") });
    expect(made.text).not.toContain("secret-agent");
    expect(made.headers.get("x-content-type-options")).toBe("nosniff");
    expect(await visit(path)).toMatchObject({ cached: true, text: made.text });
    tags.set(path, { "if-none-match": made.headers.get("etag") });
    expect((await visit(path, tags.get(path))).status).toBe(304);
  }

  await add("second-agent");
  for (const path of paths) {
    const shown = expect.stringContaining("second-agent");
    expect(await visit(path, tags.get(path))).toMatchObject({ status: 200, cached: false, text: shown });
  }
  expect(await withToken("wrong").get("/benchmarks/served/leaderboard")).toMatchObject(refused(401));
});

test("the router's data is kept apart from the page, and a page that is missing is not kept", async () => {
  for (const cached of [false, true]) {
    const [page, data] = [
      await visit("/benchmarks/starter"),
      await visit("/benchmarks/starter", { rsc: "1" }),
    ];
    expect([page.cached, data.cached]).toEqual([cached, cached]);
    expect(page.headers.get("content-type")).toMatch(/^text\/html/);
    expect(data.headers.get("content-type")).toMatch(/^text\/x-component/);
    expect(await visit("/benchmarks/nope")).toMatchObject({ status: 404, cached: false });
  }
});

test("every script of a page, cached or not, is allowed by that reply's own policy, and by no other's", async () => {
  const nonces = [];
  for (const path of ["/method", "/method", "/sign-in/sent", "/sign-in/sent", "/nowhere", "/runs/none"]) {
    const { headers, text } = await visit(path);
    const [, nonce] = /script-src 'self' 'nonce-([\w-]+)';/.exec(headers.get("content-security-policy"));
    const inline = text.match(/<script(?![^>]* src=)[^>]*>/g);
    expect(
      inline.filter((tag) => !tag.includes(`nonce="${nonce}"`)),
      path,
    ).toEqual([]);
    expect(headers.get("x-frame-options")).toBe("DENY");
    nonces.push(nonce);
  }
  expect(new Set(nonces).size).toBe(5);
  const { headers } = await visit("/embed/starter");
  expect(headers.get("content-security-policy")).not.toContain("frame-ancestors");
  expect(headers.has("x-frame-options")).toBe(false);
});

test("a malformed place to return to keeps no one from signing in", async () => {
  for (const bad of ["not-an-address", "%E0", "javascript:1"]) {
    expect((await visit("/api/auth/csrf", { cookie: `authjs.callback-url=${bad}` })).status).toBe(200);
    expect((await visit(`/api/auth/csrf?callbackUrl=${bad}`)).status).toBe(200);
  }
  const headers = { cookie: "authjs.callback-url=broken" };
  const signedIn = await fetch(portal.signInLink, { headers, redirect: "manual" });
  expect(signedIn.headers.getSetCookie().join()).toContain("assay.session=");
});

test("the log has a line for each request and no credential, and the metrics count them by route", async () => {
  await visit("/invitations/an-invitation-token");
  const { headers } = await visit("/api/v1/runs/unknown");
  const requestId = headers.get("x-request-id");
  await vi.waitUntil(() => portal.output().includes(requestId), { timeout: 60_000 });
  const lines = portal.output().split("\n");
  expect(JSON.parse(lines.find((line) => line.includes(requestId)))).toMatchObject({
    method: "GET",
    path: "/api/v1/runs/unknown",
    route: "/api/v1/runs/{id}",
    status: 404,
  });
  const logged = lines.filter((line) => line.startsWith("{")).join();
  const linkToken = new URL(portal.signInLink).searchParams.get("token");
  for (const secret of ["an-invitation-token", linkToken, portal.adminToken])
    expect(logged).not.toContain(secret);
  expect(portal.output()).toMatch(/ASSAY_EXAMPELS .* Did you mean ASSAY_EXAMPLES/);

  expect((await visit("/readyz")).text).toBe("ready\n");
  expect((await visit("/metrics", { authorization: `Bearer ${portal.adminToken}` })).status).toBe(401);
  const { text } = await visit("/metrics", { authorization: `Bearer ${METRICS_TOKEN}` });
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'assay_http_requests_total{method="GET",route="/api/v1/runs/{id}",status="404"} 1',
      ...["assay_ready 1", "assay_blob_store_up 1", "assay_runners_online 0", "assay_logged_errors_total 0"],
    ]),
  );
  expect(text).not.toMatch(/nowhere|served/);
});

test("the doctor finds the portal, tells a runner's wrong secret from its right one, and makes no folder", async () => {
  const { id, secret } = await ok(withToken(portal.adminToken).post("/runners", { name: "examined" }));
  const dataDir = `${portal.dataDir}/not-made`;
  const env = { ASSAY_URL: portal.url, ASSAY_RUNNER_ID: id, ASSAY_DATA_DIR: dataDir, ASSAY_SANDBOX: "none" };
  const examine = (secret) => assay(["doctor"], { env: { ...env, ASSAY_RUNNER_SECRET: secret } });
  const [right, wrong] = await Promise.all([examine(secret), examine(`whsec_${"A".repeat(44)}`)]);
  expect(right.stdout).toMatch(/^ok +portal .*\nok +registration .*\nproblem +sandbox .*Unset it/m);
  expect(wrong.stdout).toMatch(
    /^problem +registration .*signature does not match.*\n +Check ASSAY_RUNNER_ID/m,
  );
  expect(wrong.status).toBe(1);
  expect(existsSync(dataDir)).toBe(false);
  expect((await withToken(portal.adminToken).read("/health")).runners).toBe(0);
});
