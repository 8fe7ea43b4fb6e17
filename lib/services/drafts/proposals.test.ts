import { expect, test } from "vitest";
import { MAX_PROPOSALS, PROPOSAL_LIMITS } from "@/lib/contracts/draft-limits";
import { runs } from "@/lib/db";
import { QUIET_SEC, sendNotices } from "../notices/send";
import { ok, refused } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { act, apply, check, edit, upload } from "./testing/drafting";

const portal = usePortal();

const propose = (who, task, files = undefined) => upload(who, task, files, "task-proposals");
const outcomes = async (who, lab) =>
  (await who.read(`/labs/${lab}/task-proposals`)).items.map(({ task, state }) => `${task} ${state}`);

test("a lab's proposal is declined, mended, accepted and published", async () => {
  const { maintainer, ctx } = portal;
  await addBenchmark(ctx);
  const [lab, other] = [await portal.lab("a"), await portal.lab("b")];
  const first = await ok(
    lab.post("/task-proposals", { benchmark: "bench", task: "new", note: "From our paper" }),
  );
  expect(first).toMatchObject({ state: "proposed", editable: true, proposal: { note: "From our paper" } });
  expect(await other.get(`/task-drafts/${first.id}`)).toMatchObject(refused(404));
  expect(await outcomes(other, "b")).toEqual([]);
  for (const verb of ["check", "publish"])
    expect(await act(maintainer, first, verb)).toMatchObject(refused(409, /Accept it/));

  expect(await act(maintainer, first, "decline", { reason: " " })).toMatchObject(refused(400, /reason/));
  await ok(act(maintainer, first, "decline", { reason: "Name the licence." }));
  expect(await ok(edit(lab, first, {}))).toMatchObject({
    state: "declined",
    proposal: { reason: "Name the licence." },
  });
  const mended = await ok(edit(lab, first, { details: { license: "MIT" } }));
  expect(mended).toMatchObject({ state: "proposed", proposal: { reason: null } });
  expect(await act(maintainer, first, "accept")).toMatchObject(refused(409, /changed since/));

  const rival = await ok(upload(maintainer, "new"));
  expect(await act(maintainer, mended, "accept")).toMatchObject(refused(409, new RegExp(rival.id)));
  const draft = await ok(act(maintainer, mended, "accept", { task: "newer" }));
  expect(draft).toMatchObject({
    state: "draft",
    task: "newer",
    spec: { title: "new" },
    proposal: { lab: { slug: "a" } },
  });
  expect(await ctx.db.$count(runs)).toBe(0);
  expect(await outcomes(lab, "a")).toEqual(["newer accepted"]);
  for (const path of ["", "/archive", "/file?path=task.toml"])
    expect(await lab.get(`/task-drafts/${draft.id}${path}`)).toMatchObject(refused(404));
  expect(await edit(lab, draft, {})).toMatchObject(refused(404));

  await apply(portal, await ok(act(maintainer, await check(portal, draft), "publish")));
  expect(await outcomes(lab, "a")).toEqual(["newer published"]);
});

test("a decision is mailed to the lab's owners and the member who proposed, as it then stands", async () => {
  const { maintainer, ctx } = portal;
  await addBenchmark(ctx);
  const owner = await portal.lab("a");
  const member = await portal.join(owner, "a", "proposer@a.test");
  await portal.join(owner, "a", "bystander@a.test");
  const mails = async () => {
    portal.mails.length = 0;
    portal.pass(QUIET_SEC + 1);
    await sendNotices(ctx);
    return portal.mails;
  };
  const toBoth = (outcome) => Array(2).fill(expect.stringMatching(`The task new, .*: ${outcome}\n`));

  const first = await ok(propose(member, "new"));
  await ok(act(maintainer, first, "decline", { reason: "No licence." }));
  expect(await mails()).toEqual(toBoth("declined"));
  expect(portal.mails.join()).toContain("Mail for proposer@a.test");
  expect(portal.mails[0]).toContain("/labs/a#proposals");

  await ok(act(maintainer, first, "decline", { reason: "Still none." }));
  await ok(act(maintainer, first, "accept"));
  expect(await mails()).toEqual(toBoth("accepted"));
  await ok(maintainer.delete(`/task-drafts/${first.id}`));
  expect(await mails()).toEqual(toBoth("discarded"));

  const withdrawn = await ok(propose(member, "new"));
  await ok(act(maintainer, withdrawn, "decline", { reason: "No." }));
  await ok(member.delete(`/task-drafts/${withdrawn.id}`));
  expect(await mails()).toEqual([]);
});

test("a proposal tells a lab nothing of the maintainers' drafts, and replaces no task unseen", async () => {
  const { maintainer } = portal;
  await addBenchmark(portal.ctx);
  const lab = await portal.lab("a");
  await check(portal, await ok(upload(maintainer, "secret")));
  const proposal = await ok(propose(lab, "secret"));
  expect(proposal).toMatchObject({ state: "proposed", check: null, published: null });
  expect((await ok(act(maintainer, proposal, "accept", { task: "only" }))).outdated).toBe(true);
});

test("a lab's proposals are limited in number and size", async () => {
  const { maintainer } = portal;
  await addBenchmark(portal.ctx);
  const lab = await portal.lab("a");
  const made = [];
  for (let n = 1; n < MAX_PROPOSALS; n++) made.push(await ok(propose(lab, `t${n}`)));
  const before = await portal.stored();
  expect(await propose(lab, "t1")).toMatchObject(refused(409, /already proposed/));
  const large = [{ name: "data", size: PROPOSAL_LIMITS.maxBytes + 1 }];
  expect(await propose(lab, "large", large)).toMatchObject(refused(413, /100 MB/));
  expect(await portal.stored()).toEqual(before);

  const racing = await Promise.all(
    ["x", "y"].map((task) => propose(lab, task, taskFiles({ instruction: task }))),
  );
  expect(racing.map(({ status }) => status).sort()).toEqual([201, 409]);
  await ok(lab.delete(`/task-drafts/${made[0].id}`));
  await ok(maintainer.delete(`/task-drafts/${made[1].id}`));
  expect((await outcomes(lab, "a")).filter((row) => /^t[12] /.test(row))).toEqual(["t2 discarded"]);
  await ok(propose(lab, "t2"));
  // They all had the same archive.
  await lab.read(`/task-drafts/${made[2].id}/archive`);
});
