import { randomUUID } from "node:crypto";
import { ok } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive } from "@/lib/services/testing/fixtures";
import { scriptedRunner } from "@/lib/services/testing/scripted-runner";
import { draftCases } from "./draft-cases";
import { checkCases } from "./check-cases";
import { correctionCases } from "./correction-cases";
import { auditCases } from "./audit-cases";
import { backupCases } from "./backup-cases";
import { ledgerCases } from "./ledger-cases";
import { integrityCases } from "./integrity-cases";
import { ruleCases } from "./rule-cases";
import { storageCases } from "./storage-cases";
import { inspectionCases } from "./inspection-cases";
import { pushCases } from "./push-cases";
import { paperCases } from "./paper-cases";
import { rubricCases } from "./rubric-cases";
import { runCases } from "./run-cases";
import { runnerCases } from "./runner-cases";
import { secretCases } from "./secret-cases";
import { ANYONE, LAB_ONLY, maintainers, NOBODY, owners, SIGNED_IN_LAB } from "./statuses";
import { submittingCases } from "./submitting-cases";
import { trajectoryCases } from "./trajectory-cases";

/** Lab A with one public and one private result, and everyone who might ask about them. */
export async function scene(portal) {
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
  return { portal, callers, runner, bystander, token, open, hidden, snapshot };
}

const fresh = {
  invitation: ({ callers }) => ok(callers.owner.post("/labs/a/invitations", { email: "new@a.test" })),
  member: ({ portal, callers }) => portal.join(callers.owner, "a", `${randomUUID()}@a.test`),
  token: ({ callers }) => ok(callers.owner.post("/labs/a/tokens", { name: "spare" })),
  maintainer: ({ callers }) =>
    ok(callers.maintainer.post("/maintainers", { email: `${randomUUID()}@portal.test` })),
};

const importing = (path) => {
  const values = [{ subtask: null, metric: null, value: 0.5 }];
  const runs = [{ task: "only", run: "1", status: "graded", values, costUsd: null, hours: null }];
  const entry = { name: "imported", model: null, people: null, budget: null, date: null, claims: [], runs };
  return [path, { json: { benchmark: "bench", lab: "a", results: { format: "table", entries: [entry] } } }];
};
const LEAF = { weight: 1, score: 1, sub_tasks: [], task_category: "Code Development" };

/** For each endpoint: a request, and its status for a visitor, an outsider, a member, a token, an owner, a maintainer. */
export const CASES = [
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
  ...backupCases,
  ...ledgerCases,
  ...integrityCases,
  ...ruleCases,
  ...storageCases,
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
  ["removeMaintainer", async (s) => [`/maintainers/${(await fresh.maintainer(s)).id}`], maintainers()],
  [
    "acceptInvitation",
    async (s) => [
      "/invitations/accept",
      { json: { token: (await fresh.invitation(s)).link.split("/").at(-1) } },
    ],
    [401, 200, 409, 403, 409, 200],
  ],
];
