import { randomUUID } from "node:crypto";
import { ok } from "@/lib/services/testing/caller";
import { maintainers, members, SIGNED_IN_LAB } from "./statuses";

const spare = ({ callers }) => ok(callers.maintainer.post("/runners", { name: randomUUID() }));

export const runnerCases = [
  ["listRunners", () => ["/runners"], maintainers()],
  ["registerRunner", () => ["/runners", { json: { name: randomUUID() } }], maintainers(201)],
  ["rotateRunnerSecret", async (scene) => [`/runners/${(await spare(scene)).id}/secret`], maintainers()],
  ["drainRunner", ({ runner }) => [`/runners/${runner.id}`, { json: { drained: false } }], maintainers()],
  ["revokeRunner", async (scene) => [`/runners/${(await spare(scene)).id}`], maintainers()],
  ["listQueue", () => ["/queue"], maintainers()],
  ["listQuotas", () => ["/quotas"], maintainers()],
  ["setDefaultQuota", () => ["/quotas/default", { json: { hours: 500 } }], maintainers()],
  ["getQuota", () => ["/labs/a/quota"], SIGNED_IN_LAB],
  ["setQuota", () => ["/labs/a/quota", { json: { hours: 500 } }], maintainers()],
  ["listMessages", () => ["/messages"], maintainers()],
  ["getNoticeSettings", () => ["/me/notices"], [401, 200, 200, 200, 200, 200]],
  ["setNoticeSettings", () => ["/me/notices", { json: { enabled: true } }], [401, 200, 200, 403, 200, 200]],
  // 409 is past the check of who asks: the message's attempt has ended, and no track extends this one.
  ["redeliverMessage", ({ runner }) => [`/messages/${runner.accepted[0].id}/redeliver`], maintainers(409)],
  ["extendSubmission", ({ open }) => [`/submissions/${open.id}/extend`], members(409)],
  ["extendSubmission", ({ hidden }) => [`/submissions/${hidden.id}/extend`], [401, 404, 409, 409, 409, 403]],
];
