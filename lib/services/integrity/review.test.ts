import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { MAX_REPLIES } from "@/lib/contracts/api/integrity";
import { auditLog, grades, runs } from "@/lib/db";
import { QUIET_SEC, sendNotices } from "../notices/send";
import { expectAppendOnly } from "../testing/append-only";
import { ok, refused } from "../testing/caller";
import { agentArchive, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { raiseFlag } from "./testing/flag";
import { reviewScene } from "./testing/scene";

const portal = usePortal();
const decide = (run, act, body) => portal.maintainer.post(`/runs/${run}/review/${act}`, body);
const dismiss = (run, ...flags) =>
  decide(run, "flag-decisions", { flags, state: "dismissed", reason: "Harmless." });
const queue = (query = "") => portal.maintainer.read(`/review-queue?${query}`);
const queued = async (query) => (await queue(query)).items.map(({ id }) => id);
const logged = async (pattern) =>
  (await portal.ctx.db.select().from(auditLog).orderBy(auditLog.id)).filter(({ action }) =>
    pattern.test(action),
  );

async function mailed() {
  portal.pass(QUIET_SEC + 1);
  portal.mails.length = 0;
  await sendNotices(portal.ctx);
  return portal.mails.join("\n");
}

test("the queue puts first the runs that set a Best@3, from the top of the board down", async () => {
  const { enter, lab } = await reviewScene(portal);
  const second = await enter("second", [0.6, 0.1, 0.2]);
  const first = await enter("first", [0.3, 0.9, 0.5]);
  const hidden = await enter("hidden", [1, 0.1, 0.1], { private: "true" });
  const smoke = await enter("smoke", [1], { smoke: "true" });
  const flag = (run, severity, more) => raiseFlag(portal.ctx, run, { severity, ...more });
  await flag(smoke.runs[0], "critical");
  await flag(hidden.runs[0], "critical");
  await flag(first.runs[0], "moderate");
  const grave = await flag(first.runs[2], "critical");
  await flag(second.runs[0], "critical");
  const top = await flag(first.runs[1], "moderate", { detector: "picked-seeds" });

  const order = [first.runs[1], second.runs[0], hidden.runs[0], first.runs[2], first.runs[0], smoke.runs[0]];
  const { items, waiting } = await queue();
  expect(items.map(({ id }) => id)).toEqual(order);
  expect(items.map(({ stake }) => stake.kind)).toEqual(["sets", "sets", "sets", "counts", "counts", "none"]);
  expect(items[0]).toMatchObject({
    ...{ rank: 1, score: 0.9, unit: "score", stake: { stat: "best@3", now: 0.9, without: 0.5 } },
    flags: [{ id: top, evidence: [{ path: "peek.sh", line: 2 }] }],
  });
  expect(waiting).toMatchObject({ flagged: 6, replies: 0 });
  expect(await queue("limit=2&offset=3")).toMatchObject({
    total: 6,
    nextOffset: 5,
    items: items.slice(3, 5),
  });
  expect(await queued("detector=picked-seeds")).toEqual([first.runs[1]]);
  expect(await portal.maintainer.get("/review-queue?benchmark=nope")).toMatchObject(refused(404, /nope/));
  expect(await queued("list=leaders")).toEqual([first.runs[1], second.runs[0]]);

  for (const outsider of [portal.visitor, lab])
    expect(await outsider.read(`/runs/${first.runs[1]}/review`)).toMatchObject({
      flags: [],
      confirmed: [],
      record: [],
    });

  expect(await dismiss(first.runs[1], grave)).toMatchObject(refused(400, /has no flag/));
  expect(await dismiss(first.runs[1])).toMatchObject(refused(400, /at least one flag/));
  await ok(dismiss(first.runs[1], top));
  expect(await queued()).toEqual(order.slice(1));
  await ok(
    decide(first.runs[1], "flag-decisions", { flags: [top], state: "open", reason: "On second thought." }),
  );
  await ok(decide(first.runs[1], "disqualification", { flags: [top], reason: "It kept its best seed." }));
  // Its entry falls to second place, and its next best run now sets its score.
  expect((await queued()).slice(0, 2)).toEqual([second.runs[0], first.runs[2]]);
  expect(await queued("list=disqualified")).toEqual([first.runs[1]]);
  expect((await logged(/^flag\./)).map(({ action }) => action)).toEqual(["flag.dismissed", "flag.reopened"]);

  await ok(lab.post(`/entries/${second.entry}/withdraw`, {}));
  expect((await queue()).items.slice(-2)).toMatchObject(
    [second.runs[0], smoke.runs[0]].map((id) => ({ id, stake: { kind: "none" } })),
  );
});

test("a disqualification moves the board, the lab is told and replies, and a reinstatement undoes it", async () => {
  const { enter, lab, row } = await reviewScene(portal);
  await ok(portal.maintainer.post("/maintainers", { email: "judge@portal.test" }));
  await ok(lab.patch("/me", { name: "Ann" }));
  const entered = await enter("cheat", [0.9, 0.4, null]);
  const [run] = entered.runs;
  const [confirmed, other] = [
    await raiseFlag(portal.ctx, run),
    await raiseFlag(portal.ctx, run, { detector: "picked-seeds" }),
  ];
  const reply = (text) => lab.post(`/runs/${run}/review/replies`, { text });
  const answer = () => decide(run, "replies", { text: "Step 4 shows it.", as: "maintainer" });
  const reason = "It read <b>the answers</b>.";
  await mailed();

  const before = await portal.stored();
  expect(await decide(run, "disqualification", { reason: " " })).toMatchObject(refused(400, /reason/));
  expect(await decide(run, "disqualification", { reason, flags: [other + 1] })).toMatchObject(
    refused(400, /no flag/),
  );
  expect(await decide(run, "reinstatement", { reason })).toMatchObject(refused(409, /No disqualification/));
  expect(await reply("Early.")).toMatchObject(refused(409, /No disqualification/));
  expect(await portal.stored()).toEqual(before);

  const twice = await Promise.all(
    [1, 2].map(() => decide(run, "disqualification", { reason, flags: [confirmed] })),
  );
  expect(twice.map(({ status }) => status).sort()).toEqual([201, 409]);
  expect(await row(entered)).toMatchObject({ score: 0.4, review: { disqualified: 1, audited: false } });
  expect(await mailed()).toMatch(new RegExp(`owner@a.test[^]*1 run disqualified[^]*/runs/${run}/review`));
  expect(await dismiss(run, confirmed)).toMatchObject(refused(409, /Reinstating/));
  expect(await lab.read(`/runs/${run}/review`)).toMatchObject({ flags: [{ id: confirmed }], canReply: true });
  expect(await answer()).toMatchObject(refused(409, /has not replied/));

  await ok(reply("It only listed the folder."));
  const toMaintainers = await mailed();
  expect(toMaintainers).toMatch(/judge@portal.test[^]*the lab has replied/);
  expect(toMaintainers).not.toContain("owner@a.test");
  expect(await queue("list=replies")).toMatchObject({
    items: [{ id: run, lastWord: { act: "replied", text: "It only listed the folder." } }],
    waiting: { replies: 1, flagged: 0 },
  });
  await ok(answer());
  expect(await queued("list=replies")).toEqual([]);
  expect((await lab.read(`/runs/${run}/review`)).record[1].by).toBe("Ann");
  expect(await portal.visitor.read(`/runs/${run}/review`)).toMatchObject({
    ...{ flags: [], confirmed: ["touched-grader"], canReply: false },
    record: [
      { act: "disqualified", text: reason, by: null },
      { act: "replied", text: "It only listed the folder.", by: null },
      { act: "answered", text: "Step 4 shows it." },
    ],
  });
  expect((await portal.visitor.read(`/entries/${entered.entry}/review`)).disqualified).toEqual([
    { run, task: "only", number: 1, reason, replied: true },
  ]);
  for (let sent = 1; sent < MAX_REPLIES; sent++) await ok(reply("Again."));
  expect(await reply("And again.")).toMatchObject(refused(409, /5 times/));

  await ok(decide(run, "reinstatement", { reason: "The lab is right." }));
  expect(await row(entered)).toMatchObject({ score: 0.9, review: null });
  expect(await mailed()).toMatch(/1 run reinstated/);
  expect(await queue()).toMatchObject({ items: [{ flags: [{ id: other }] }], waiting: { replies: 0 } });
  const place = { benchmark: "bench", entry: entered.entry, task: "only" };
  expect(await logged(/^run\./)).toMatchObject([
    { action: "run.disqualified", subject: run, detail: { ...place, reason } },
    { action: "run.reinstated", subject: run, detail: { ...place, reason: "The lab is right." } },
  ]);
  for (const table of ["flag_decisions", "ruling_replies", "run_audits", "run_tags"])
    await expectAppendOnly(portal.ctx.db.execute(sql.raw(`delete from ${table}`)));
});

test("a whole entry is disqualified but for its open runs, and a failed run is reinstated as failed", async () => {
  const { enter, lab, row, runner } = await reviewScene(portal);
  const entered = await enter("cheat", [0.9, 0.8, null]);
  const waiting = (await ok(lab.submit(agentArchive("cheat")))).runs[0].id;
  const all = () =>
    portal.maintainer.post(`/entries/${entered.entry}/review/disqualification`, {
      reason: "It carries the answers.",
    });
  expect(await decide(waiting, "disqualification", { reason: "Early." })).toMatchObject(
    refused(409, /is queued/),
  );
  await ok(all());
  expect(await row(entered)).toMatchObject({ score: 0, review: { disqualified: 3, audited: false } });
  expect(await all()).toMatchObject(refused(409, /no run that has ended/));
  await ok(decide(entered.runs[2], "reinstatement", { reason: "It never started." }));
  expect((await portal.visitor.read(`/runs/${entered.runs[2]}`)).status).toBe("failed");
  await runner.complete(0.3, 0.3, 0.3);
  expect((await row(entered)).review).toMatchObject({ runs: 6, withResult: 3, disqualified: 2 });
});

test("an audit clears `unaudited`, and lapses with a new run, a new grade or a disqualification", async () => {
  const { enter, row } = await reviewScene(portal, {
    tasks: { only: taskFiles({ assay: { trusts_logs: true } }) },
  });
  const entered = await enter("honest", [0.9, 0.4, null]);
  const at = `/entries/${entered.entry}/review`;
  const auditAll = (more = {}) => portal.maintainer.post(`${at}/audits`, { note: "Read the logs.", ...more });
  const marks = async () => {
    const { unaudited, review } = await row(entered);
    return [unaudited, review?.audited, review?.auditedRuns];
  };
  const [best, , failed] = entered.runs;
  expect(await marks()).toEqual([true, undefined, undefined]);
  expect(await decide(failed, "audits", { note: "Read." })).toMatchObject(refused(409, /is failed/));
  expect(await auditAll({ audited: false })).toMatchObject(refused(409, /no audit to withdraw/));

  const flag = await raiseFlag(portal.ctx, best);
  expect(await auditAll()).toMatchObject(refused(409, /1 open flag/));
  await ok(dismiss(best, flag));
  await ok(decide(best, "audits", { note: "Read its steps." }));
  expect(await marks()).toEqual([true, false, 1]);
  expect(await queued("list=leaders")).toEqual([]);
  const { revision } = (await portal.maintainer.read(at)).maintainer;
  await ok(auditAll({ revision }));
  expect(await marks()).toEqual([false, true, 2]);
  expect((await portal.visitor.read(`/runs/${best}`)).marks.audited).toBe(true);
  expect(await portal.visitor.read(at)).toMatchObject({
    lastAudit: { note: "Read the logs." },
    maintainer: null,
  });

  await enter("honest", [0.1, 0.2, 0.3]);
  expect(await marks()).toEqual([true, false, 2]);
  expect(await auditAll({ revision })).toMatchObject(refused(409, /changed since you read it/));
  await ok(auditAll());
  expect(await marks()).toEqual([false, true, 5]);

  const [{ taskVersionId }] = await portal.ctx.db.select().from(runs);
  const results = { main: { value: 1 } };
  await portal.ctx.db
    .insert(grades)
    .values({ runId: best, taskVersionId, results, createdAt: portal.ctx.clock.now() });
  expect(await marks()).toEqual([true, false, 4]);
  expect((await portal.visitor.read(`/runs/${best}/review`)).audit).toBe("lapsed");

  await ok(auditAll());
  await ok(decide(best, "disqualification", { reason: "Made up." }));
  expect(await marks()).toEqual([false, true, 4]);
  await ok(decide(best, "reinstatement", { reason: "Not proven." }));
  expect(await marks()).toEqual([true, false, 4]);
  await ok(auditAll({ audited: false, note: "Done in haste." }));
  expect(await marks()).toEqual([true, undefined, undefined]);
});

test("failure modes are rates among the public, counted runs that were read", async () => {
  const { enter, row } = await reviewScene(portal);
  const [one, two] = [await enter("one", [0.9, 0.4, null]), await enter("two", [0.1, 0.2, 0.3])];
  const hidden = await enter("hidden", [0.1, 0.1, 0.1], { private: "true" });
  const tag = (run, modes) => portal.maintainer.put(`/runs/${run}/review/failures`, { modes });
  const rates = async () => {
    const { tagged, entries, modes } = await portal.visitor.read("/benchmarks/bench/failure-modes");
    return { tagged, entries, ...Object.fromEntries(modes.map(({ mode, rate }) => [mode, rate])) };
  };
  expect(await rates()).toMatchObject({ tagged: 0, impatience: null });
  expect(await tag(one.runs[0], ["laziness"])).toMatchObject(refused(400, /impatience/));

  await ok(tag(one.runs[0], ["overconfidence"]));
  await ok(tag(one.runs[0], []));
  await ok(tag(one.runs[1], ["resources", "impatience", "impatience"]));
  await ok(tag(one.runs[2], ["impatience"]));
  await ok(tag(two.runs[0], ["impatience"]));
  await ok(tag(hidden.runs[0], ["context-limits"]));
  expect((await row(one)).review).toMatchObject({ tagged: 3, failures: { impatience: 2, resources: 1 } });
  expect(await rates()).toEqual({
    ...{ tagged: 4, entries: 2, impatience: 0.75, resources: 0.25 },
    ...{ overconfidence: 0, "parallel-experiments": 0, "context-limits": 0 },
  });
  await ok(tag(two.runs[0], null));
  expect(await rates()).toMatchObject({ tagged: 3, entries: 1 });
});
