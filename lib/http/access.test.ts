import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { ok, refused } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive } from "@/lib/services/testing/fixtures";
import { apiRoutes } from "@/lib/services/testing/http";
import { usePortal } from "@/lib/services/testing/portal";
import { scriptedRunner } from "@/lib/services/testing/scripted-runner";
import { draftCases } from "./testing/draft-cases";
import { checkCases } from "./testing/check-cases";
import { correctionCases } from "./testing/correction-cases";
import { auditCases } from "./testing/audit-cases";
import { ledgerCases } from "./testing/ledger-cases";
import { integrityCases } from "./testing/integrity-cases";
import { ruleCases } from "./testing/rule-cases";
import { inspectionCases } from "./testing/inspection-cases";
import { pushCases } from "./testing/push-cases";
import { paperCases } from "./testing/paper-cases";
import { rubricCases } from "./testing/rubric-cases";
import { runCases } from "./testing/run-cases";
import { runnerCases } from "./testing/runner-cases";
import { secretCases } from "./testing/secret-cases";
import { ANYONE, LAB_ONLY, maintainers, NOBODY, owners, SIGNED_IN_LAB } from "./testing/statuses";
import { submittingCases } from "./testing/submitting-cases";
import { trajectoryCases } from "./testing/trajectory-cases";

const portal = usePortal();

/** Lab A with one public and one private result, and everyone who might ask about them. */
async function scene() {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const runner = await scriptedRunner(portal);
  const owner = await portal.lab("a");
  const member = await portal.join(owner, "a", "member@a.test");
  const bystander = await portal.join(owner, "a", "bystander@a.test");
  const token = await ok(owner.post("/labs/a/tokens", { name: "ci" }));
  const open = await ok(owner.submit(agentArchive("open")));
  const hidden = await ok(owner.submit(agentArchive("hidden"), { private: "true" }));
  await runner.complete(0.5, 0.5);
  const callers = {
    visitor: portal.visitor,
    outsider: await portal.lab("b"),
    member,
    token: portal.withToken(token.token),
    owner,
    maintainer: portal.maintainer,
  };
  const snapshot = await ok(owner.post("/benchmarks/bench/snapshots", {}));
  return { callers, runner, bystander, token, open, hidden, snapshot };
}

const fresh = {
  invitation: ({ callers }) => ok(callers.owner.post("/labs/a/invitations", { email: "new@a.test" })),
  member: ({ callers }) => portal.join(callers.owner, "a", `${randomUUID()}@a.test`),
  token: ({ callers }) => ok(callers.owner.post("/labs/a/tokens", { name: "spare" })),
  maintainer: () => ok(portal.maintainer.post("/maintainers", { email: `${randomUUID()}@portal.test` })),
};

const importing = (path) => {
  const values = [{ subtask: null, metric: null, value: 0.5 }];
  const runs = [{ task: "only", run: "1", status: "graded", values, costUsd: null, hours: null }];
  const entry = { name: "imported", model: null, people: null, budget: null, date: null, claims: [], runs };
  return [path, { json: { benchmark: "bench", lab: "a", results: { format: "table", entries: [entry] } } }];
};
const LEAF = { weight: 1, score: 1, sub_tasks: [], task_category: "Code Development" };

/** For each endpoint: a request, and its status for a visitor, an outsider, a member, a token, an owner, a maintainer. */
const CASES = [
  ["getHealth", () => ["/health"], ANYONE],
  ["listBenchmarks", () => ["/benchmarks"], ANYONE],
  ["getBenchmark", () => ["/benchmarks/bench"], ANYONE],
  ["getTask", () => ["/benchmarks/bench/tasks/only"], ANYONE],
  ["getBoard", () => ["/benchmarks/bench/leaderboard"], ANYONE],
  ["getBoardCsv", () => ["/benchmarks/bench/leaderboard.csv"], ANYONE],
  ["getBoardLatex", () => ["/benchmarks/bench/leaderboard.tex"], ANYONE],
  ["getBoardSvg", () => ["/benchmarks/bench/leaderboard.svg"], ANYONE],
  ["getBadge", ({ open }) => [`/benchmarks/bench/badge.svg?entry=${open.entry.id}`], ANYONE],
  ["getBadge", ({ hidden }) => [`/benchmarks/bench/badge.svg?entry=${hidden.entry.id}`], NOBODY],
  ["compareEntries", ({ open }) => [`/benchmarks/bench/compare?entries=${open.entry.id},reference`], ANYONE],
  [
    "compareEntries",
    ({ hidden }) => [`/benchmarks/bench/compare?entries=${hidden.entry.id},reference`],
    NOBODY,
  ],
  ["createSnapshot", () => ["/benchmarks/bench/snapshots", { json: {} }], [401, 201, 201, 201, 201, 201]],
  ["listSnapshots", () => ["/benchmarks/bench/snapshots"], ANYONE],
  ["getSnapshot", ({ snapshot }) => [`/snapshots/${snapshot.id}`], ANYONE],
  ["downloadSnapshot", ({ snapshot }) => [`/snapshots/${snapshot.id}/download`], ANYONE],
  ["getSnapshotCsv", ({ snapshot }) => [`/snapshots/${snapshot.id}/leaderboard.csv`], ANYONE],
  ["getSnapshotLatex", ({ snapshot }) => [`/snapshots/${snapshot.id}/leaderboard.tex`], ANYONE],
  ["getSnapshotSvg", ({ snapshot }) => [`/snapshots/${snapshot.id}/leaderboard.svg`], ANYONE],
  ["scoreRubric", () => ["/rubrics/score", { json: { weight: 1, sub_tasks: [LEAF] } }], ANYONE],
  ["checkImport", () => importing("/imports/check"), [401, 403, 200, 200, 200, 403]],
  ["createImport", () => importing("/imports"), [401, 403, 201, 201, 201, 403]],
  ["listImports", () => ["/imports?lab=a"], SIGNED_IN_LAB],
  ["getEntryTask", ({ open }) => [`/entries/${open.entry.id}/tasks/only`], ANYONE],
  ["getEntryTask", ({ hidden }) => [`/entries/${hidden.entry.id}/tasks/only`], LAB_ONLY],
  ["getMe", () => ["/me"], ANYONE],
  ["getEntry", ({ open }) => [`/entries/${open.entry.id}`], ANYONE],
  ["getEntry", ({ hidden }) => [`/entries/${hidden.entry.id}`], LAB_ONLY],
  ...runCases,
  ...pushCases,
  ...trajectoryCases,
  ...secretCases,
  ...runnerCases,
  ...submittingCases,
  ...paperCases,
  ...draftCases,
  ...checkCases,
  ...correctionCases,
  ...auditCases,
  ...ledgerCases,
  ...integrityCases,
  ...ruleCases,
  ...inspectionCases,
  ...rubricCases,
  ["publishEntry", ({ hidden }) => [`/entries/${hidden.entry.id}/publish`], [401, 404, 200, 200, 200, 403]],
  ["renameMe", () => ["/me", { json: { name: "x" } }], [401, 200, 200, 403, 200, 200]],
  ["createLab", () => ["/labs", { json: { name: randomUUID() } }], [401, 201, 201, 403, 201, 201]],
  ["getLab", () => ["/labs/a"], SIGNED_IN_LAB],
  ["invite", () => ["/labs/a/invitations", { json: { email: "new@a.test" } }], owners(201)],
  ["withdrawInvitation", async (s) => [`/labs/a/invitations/${(await fresh.invitation(s)).id}`], owners()],
  [
    "changeRole",
    ({ bystander }) => [`/labs/a/members/${bystander.id}`, { json: { role: "member" } }],
    owners(),
  ],
  ["removeMember", async (s) => [`/labs/a/members/${(await fresh.member(s)).id}`], owners()],
  ["createToken", () => ["/labs/a/tokens", { json: { name: "x" } }], [401, 404, 201, 403, 201, 403]],
  [
    "revokeToken",
    async (s) => [`/labs/a/tokens/${(await fresh.token(s)).id}`],
    [401, 404, 404, 403, 200, 200],
  ],
  ["listMaintainers", () => ["/maintainers"], maintainers()],
  ["addMaintainer", () => ["/maintainers", { json: { email: "new@portal.test" } }], maintainers(201)],
  ["removeMaintainer", async () => [`/maintainers/${(await fresh.maintainer()).id}`], maintainers()],
  [
    "acceptInvitation",
    async (s) => [
      "/invitations/accept",
      { json: { token: (await fresh.invitation(s)).link.split("/").at(-1) } },
    ],
    [401, 200, 409, 403, 409, 200],
  ],
];

test("who may do what, on every endpoint", async () => {
  expect(new Set(CASES.map(([name]) => name))).toEqual(new Set(Object.keys(endpoints)));
  const given = await scene();
  for (const [name, request, expected] of CASES) {
    const statuses = [];
    for (const who of Object.values(given.callers)) {
      statuses.push((await who.send(endpoints[name].method, ...(await request(given)))).status);
    }
    expect.soft(statuses, name).toEqual(expected);
  }
});

test("field case 4: lab B gets 404 for lab A's bundle, log and private run, as for what does not exist", async () => {
  const { callers, open, hidden } = await scene();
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
  const given = await scene();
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
        `${method.toUpperCase()} ${path.replace(/\{id\}\/(agent|task|workspace|start|checkpoint|logs)$/, path.startsWith("/runner/") ? "{id}/{kind}" : "$&")}`,
    ),
  );
  const served = (await apiRoutes()).flatMap(({ path, handlers }) =>
    Object.keys(handlers).map((method) => `${method} ${path}`),
  );
  expect(new Set(served)).toEqual(new Set([...documented, "GET /openapi.json"]));
  const board = document.paths["/benchmarks/{slug}/leaderboard"].get;
  expect(board.parameters.map(({ name }) => name)).toEqual([
    ...["slug", "stat", "interval", "track"],
    ...["q", "provenance", "model", "category", "sort", "order"],
  ]);
  expect(board.responses[200].content["application/json"].schema.required).toContain("entries");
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
