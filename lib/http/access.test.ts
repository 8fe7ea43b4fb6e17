import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { ARTIFACT_KINDS } from "@/lib/contracts/resume";
import { refused } from "@/lib/services/testing/caller";
import { apiRoutes } from "@/lib/services/testing/http";
import { usePortal } from "@/lib/services/testing/portal";
import { CASES } from "./testing/cases";
import { scene } from "./testing/scene";

const portal = usePortal();

test("field case 4: lab B gets 404 for lab A's bundle, log and private run, as for what does not exist", async () => {
  const { callers, open, hidden } = await scene(portal);
  for (const [path, id] of [
    ["/submissions/ID/agent", open.id],
    ["/runs/ID/logs", hidden.runs[0].id],
    ["/runs/ID", hidden.runs[0].id],
    ["/submissions/ID", hidden.id],
    ["/entries/ID", hidden.entry.id],
  ]) {
    const reply = await callers.outsider.get(path.replace("ID", id));
    expect(reply, path).toMatchObject(refused(404));
    expect(reply.body, path).toEqual((await callers.outsider.get(path.replace("ID", randomUUID()))).body);
    await callers.member.read(path.replace("ID", id));
  }
});

test("field case 4: no public reply holds an e-mail address, or a word of a private entry", async () => {
  const given = await scene(portal);
  const replies = [];
  for (const [, request] of CASES.filter(([name]) => endpoints[name].method === "GET")) {
    const [path] = await request(given);
    const { body } = await portal.visitor.get(path);
    const reply = Buffer.isBuffer(body) ? body.toString() : JSON.stringify(body);
    // A refusal may repeat the id that it was asked for.
    replies.push(path.includes(given.hidden.entry.id) ? reply.replace(given.hidden.entry.id, "") : reply);
  }
  const text = replies.join("\n");
  expect(text).not.toMatch(/\w@[a-z]/i);
  expect(text).toContain(given.open.entry.agentHash);
  for (const secret of ["hidden", given.hidden.entry.id, given.runner.url])
    expect(text).not.toContain(secret);
  expect(JSON.stringify(await given.callers.member.read("/labs/a"))).toContain("owner@a.test");
});

test("openapi.json and the route files describe the same API", async () => {
  const document = await portal.visitor.read("/openapi.json");
  const documented = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map(
      (method) =>
        `${method.toUpperCase()} ${path.replace(/\{id\}\/(agent|task|workspace|start|checkpoint|logs|reproduction)$/, path.startsWith("/runner/") ? "{id}/{kind}" : "$&")}`,
    ),
  );
  const served = (await apiRoutes()).flatMap(({ path, handlers }) =>
    Object.keys(handlers).map((method) => `${method} ${path}`),
  );
  expect(new Set(served)).toEqual(new Set([...documented, "GET /openapi.json"]));
  for (const kind of ARTIFACT_KINDS)
    expect(document.paths).toHaveProperty([`/runner/attempts/{id}/${kind}`, "put"]);
  const board = document.paths["/benchmarks/{slug}/leaderboard"].get;
  expect(board.parameters.map(({ name }) => name)).toEqual([
    ...["slug", "stat", "interval", "track"],
    ...["q", "provenance", "model", "category", "sort", "order"],
  ]);
  expect(board.responses[200].content["application/json"].schema.required).toContain("entries");
  const { content } = document.paths["/snapshots/{id}/download"].get.responses[200];
  expect(content).toEqual({ "application/json": { schema: { type: "object" } } });
});

test.each([
  ["a malformed id", "GET", "/runs/not-an-id", {}, 404, /malformed/],
  ["a NUL in a slug", "GET", "/benchmarks/a%00b", {}, 404, /malformed/],
  ["a page past the limit", "GET", "/benchmarks?limit=9999", {}, 400, /limit/],
  ["a body that is not JSON", "POST", "/labs", { body: "name=a" }, 400, /JSON/],
  ["a body that is too large", "POST", "/labs", { body: `"${"x".repeat(70_000)}"` }, 413, /64 KiB/],
  ["a body nested deep", "POST", "/labs", { body: "[".repeat(30_000) + "]".repeat(30_000) }, 400, /object/],
])("%s gets a problem document", async (_, method, path, options, status, detail) => {
  expect(await portal.maintainer.send(method, path, options)).toMatchObject(refused(status, detail));
});
