import { eq } from "drizzle-orm";
import { beforeEach, expect, test } from "vitest";
import { entries } from "@/lib/db";
import { DAY_SEC } from "../context";
import { saveAndGrade, useQueue } from "../queue/testing/scene";
import { ok } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { untilBlocked } from "../testing/until";
import { liftEmbargoes } from "./embargo";

const portal = usePortal();
const { lab, bench, runnerWith } = useQueue(portal);
let first;

const midnightIn = (days) =>
  `${new Date(+portal.ctx.clock.now() + days * DAY_SEC * 1000).toISOString().slice(0, 10)}T00:00:00.000Z`;
const extend = () => ok(lab.post(`/submissions/${first.id}/extend`));
const entryOf = ({ entry }) => lab.read(`/entries/${entry.id}`);
const PUBLISHED = { visibility: "public", embargoUntil: null };

beforeEach(async ({ skip }) => {
  skip(!portal.databaseUrl, "The embedded database has one connection.");
  await bench(1);
  const runner = await runnerWith();
  first = await ok(lab.submit(undefined, { embargoUntil: midnightIn(2) }));
  await saveAndGrade(runner, await runner.begin(), 1);
  await ok(runner.hello({ slots: 0 }));
});

test("an extension that is asked for while the embargo is being put off takes the later time", async () => {
  const { ctx } = portal;
  const until = midnightIn(5);
  let puttingOff, extending;
  await ctx.db.transaction(async (holder) => {
    // The change then stops just short of its commit.
    await holder.execute("lock table audit_log in share mode");
    puttingOff = ok(lab.put(`/entries/${first.entry.id}/embargo`, { until }));
    await untilBlocked(ctx, puttingOff);
    extending = extend();
    await untilBlocked(ctx, extending, 2);
  });
  await puttingOff;
  expect(await entryOf(await extending)).toMatchObject({ visibility: "private", embargoUntil: until });
});

test("an extension that is made while upkeep lifts the embargo is published by the next round", async () => {
  const { ctx } = portal;
  portal.pass(3 * DAY_SEC);
  let lifting, extension;
  await ctx.db.transaction(async (holder) => {
    // Upkeep then waits with what it will publish already chosen.
    await holder.select().from(entries).where(eq(entries.id, first.entry.id)).for("no key update");
    lifting = liftEmbargoes(ctx);
    await untilBlocked(ctx, lifting);
    extension = await extend();
  });
  await lifting;
  expect(await entryOf(first)).toMatchObject(PUBLISHED);
  expect((await entryOf(extension)).visibility).toBe("private");
  await liftEmbargoes(ctx);
  expect(await entryOf(extension)).toMatchObject(PUBLISHED);
});

test("a submission that found its entry under embargo does not undo the publication that overtakes it", async () => {
  const { ctx } = portal;
  let submitting;
  await ctx.db.transaction(async (holder) => {
    // The agent is stored after its entry has been read, and before that is written.
    await holder.execute("lock table bundles");
    submitting = ok(lab.submit());
    await untilBlocked(ctx, submitting);
    portal.pass(3 * DAY_SEC);
    await liftEmbargoes(ctx);
  });
  expect((await submitting).entry.id).toBe(first.entry.id);
  expect(await entryOf(first)).toMatchObject(PUBLISHED);
});
