import { afterAll, beforeAll, expect, test } from "vitest";
import { entry, table } from "@/lib/services/imports/testing/results";
import { caller, ok, refused } from "@/lib/services/testing/caller";
import { startPortal } from "./support/portal";

let portal;
beforeAll(async () => {
  portal = await startPortal({ env: { ASSAY_LOCAL_RUNNER: "false" } });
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
