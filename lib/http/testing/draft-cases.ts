import { randomUUID } from "node:crypto";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { ok } from "@/lib/services/testing/caller";
import { taskFiles } from "@/lib/services/testing/fixtures";
import { maintainers, members, SIGNED_IN_LAB } from "./statuses";

const named = () => ({ benchmark: "bench", task: `t-${randomUUID().slice(0, 8)}` });
const uploading = (path, more = {}) => [
  `${path}?${new URLSearchParams({ ...named(), ...more })}`,
  { body: tarGz(taskFiles()) },
];

/** Lab A's one proposal. Earlier ones are withdrawn, to stay within its quota. */
async function proposal({ callers: { owner } }) {
  for (const { id, state } of (await owner.read("/labs/a/task-proposals")).items)
    if (state === "proposed" || state === "declined") await ok(owner.delete(`/task-drafts/${id}`));
  return ok(owner.send("POST", ...uploading("/task-proposals/upload")));
}

/** For the rows that leave it as it is. */
const standing = (make) => {
  let made;
  return async (scene) => {
    if (made?.scene !== scene) made = { scene, draft: await make(scene) };
    return made.draft;
  };
};
const on = (draft, request) => async (scene) => request(await draft(scene));
const onProposal = (request) => on(standing(proposal), request);

/** It has no reference, so a maintainer gets as far as being told that, and no run is queued. */
const unscorable = standing(({ callers }) => {
  const body = tarGz(taskFiles({ metric: { reference: undefined } }));
  return ok(callers.maintainer.send("POST", uploading("/task-drafts/upload")[0], { body }));
});

const NOT_MAINTAINERS = [401, 404, 200, 200, 200, 409];

export const draftCases = [
  ["listCuratedTasks", () => ["/tasks"], maintainers()],
  ["createDraft", () => ["/task-drafts", { json: named() }], maintainers(201)],
  ["uploadDraft", () => uploading("/task-drafts/upload"), maintainers(201)],
  ["createProposal", () => ["/task-proposals", { json: { ...named(), lab: "a" } }], members(201)],
  ["uploadProposal", () => uploading("/task-proposals/upload", { lab: "a" }), members(201)],
  ["listProposals", () => ["/labs/a/task-proposals"], SIGNED_IN_LAB],
  ["getDraft", onProposal(({ id }) => [`/task-drafts/${id}`]), SIGNED_IN_LAB],
  ["readDraftFile", onProposal(({ id }) => [`/task-drafts/${id}/file?path=task.toml`]), SIGNED_IN_LAB],
  ["downloadDraft", onProposal(({ id }) => [`/task-drafts/${id}/archive`]), SIGNED_IN_LAB],
  ["editDraft", onProposal(({ id, hash }) => [`/task-drafts/${id}`, { json: { hash } }]), NOT_MAINTAINERS],
  [
    "replaceDraft",
    onProposal(({ id, hash }) => [`/task-drafts/${id}/archive?hash=${hash}`, { body: tarGz(taskFiles()) }]),
    NOT_MAINTAINERS,
  ],
  ["discardDraft", on(proposal, ({ id }) => [`/task-drafts/${id}`]), SIGNED_IN_LAB],
  [
    "declineProposal",
    onProposal(({ id, hash }) => [`/task-proposals/${id}/decline`, { json: { hash, reason: "Too easy" } }]),
    maintainers(),
  ],
  [
    "acceptProposal",
    onProposal(({ id, hash }) => [`/task-proposals/${id}/accept`, { json: { hash } }]),
    maintainers(),
  ],
  [
    "checkDraft",
    on(unscorable, ({ id, hash }) => [`/task-drafts/${id}/check`, { json: { hash } }]),
    maintainers(400),
  ],
  [
    "publishDraft",
    on(unscorable, ({ id, hash }) => [`/task-drafts/${id}/publish`, { json: { hash } }]),
    maintainers(400),
  ],
  // The benchmark's only task, which cannot go.
  ["retireTask", () => ["/benchmarks/bench/tasks/only/retire"], maintainers(400)],
];
