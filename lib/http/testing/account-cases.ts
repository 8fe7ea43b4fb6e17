import { randomUUID } from "node:crypto";
import { ok } from "@/lib/services/testing/caller";
import { ANYONE, maintainers, owners, SIGNED_IN_LAB } from "./statuses";

const fresh = {
  invitation: ({ callers }) => ok(callers.owner.post("/labs/a/invitations", { email: "new@a.test" })),
  member: ({ portal, callers }) => portal.join(callers.owner, "a", `${randomUUID()}@a.test`),
  token: ({ callers }) => ok(callers.owner.post("/labs/a/tokens", { name: "spare" })),
  maintainer: ({ callers }) =>
    ok(callers.maintainer.post("/maintainers", { email: `${randomUUID()}@portal.test` })),
};

export const accountCases = [
  ["getMe", () => ["/me"], ANYONE],
  ["renameMe", () => ["/me", { json: { name: "x" } }], [401, 200, 200, 403, 200, 200]],
  ["createLab", () => ["/labs", { json: { name: randomUUID() } }], [401, 201, 201, 403, 201, 201]],
  ["getLab", () => ["/labs/a"], SIGNED_IN_LAB],
  ["invite", () => ["/labs/a/invitations", { json: { email: "new@a.test" } }], owners(201)],
  [
    "withdrawInvitation",
    async (scene) => [`/labs/a/invitations/${(await fresh.invitation(scene)).id}`],
    owners(),
  ],
  [
    "changeRole",
    ({ bystander }) => [`/labs/a/members/${bystander.id}`, { json: { role: "member" } }],
    owners(),
  ],
  ["removeMember", async (scene) => [`/labs/a/members/${(await fresh.member(scene)).id}`], owners()],
  ["createToken", () => ["/labs/a/tokens", { json: { name: "x" } }], [401, 404, 201, 403, 201, 403]],
  [
    "revokeToken",
    async (scene) => [`/labs/a/tokens/${(await fresh.token(scene)).id}`],
    [401, 404, 404, 403, 200, 200],
  ],
  ["listMaintainers", () => ["/maintainers"], maintainers()],
  ["addMaintainer", () => ["/maintainers", { json: { email: "new@portal.test" } }], maintainers(201)],
  [
    "removeMaintainer",
    async (scene) => [`/maintainers/${(await fresh.maintainer(scene)).id}`],
    maintainers(),
  ],
  [
    "acceptInvitation",
    async (scene) => [
      "/invitations/accept",
      { json: { token: (await fresh.invitation(scene)).link.split("/").at(-1) } },
    ],
    [401, 200, 409, 403, 409, 200],
  ],
];
