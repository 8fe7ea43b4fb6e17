import { expect, test } from "vitest";
import { sha256 } from "@/lib/formats/signature";
import { HOUR_SEC } from "../context";
import { saveAndGrade, useQueue } from "../queue/testing/scene";
import { ok, refused } from "../testing/caller";
import { taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";

const portal = usePortal();
const { lab, bench, usedHours, board, runnerWith } = useQueue(portal);

async function finished(runner, ...values) {
  const { id } = await ok(lab.submit());
  for (const value of values) {
    if (value === null) await runner.complete(null);
    else await saveAndGrade(runner, await runner.begin(), value);
  }
  return lab.read(`/submissions/${id}`);
}

test("every run of the entry goes on with its seed, to a new entry, and the first stays as it was", async () => {
  const files = taskFiles();
  files["task.toml"] += "\n[agent]\ntimeout_sec = 3600\n";
  await bench(2, { tasks: { only: files } });
  const runner = await runnerWith();
  const [poor, lucky] = [await finished(runner, 0.2, null), await finished(runner, 0.6, 0.8)];
  const before = await board("small");
  expect(lucky.extendableTo).toMatchObject([{ slug: "longer" }]);
  expect(await lab.submit(undefined, { track: "longer" })).toMatchObject(refused(400, /extend/));

  const replies = await Promise.all([poor, lucky].map(({ id }) => lab.post(`/submissions/${id}/extend`)));
  const [made, repeat] = replies.sort((a, b) => a.status - b.status);
  expect(repeat).toMatchObject(refused(409, /already extended/));
  expect(made.body.runs.map(({ seed }) => seed)).toEqual(
    [...poor.runs, ...lucky.runs].map(({ seed }) => seed),
  );
  expect(await usedHours()).toBe(4 + 3 * 2);

  for (const earlier of [poor.runs[0], ...lucky.runs]) {
    const request = await runner.begin();
    expect(request).toMatchObject({
      seed: earlier.seed,
      limits: { timeSec: 3 * HOUR_SEC },
      resume: { cause: "extension", checkpoint: sha256(earlier.id) },
    });
    await saveAndGrade(runner, request, 1);
  }
  expect(await board("small")).toEqual(
    before.map((row) => ({ ...row, ledger: { ...row.ledger, otherEntries: 1 } })),
  );
  expect(await board("longer")).toMatchObject([{ id: made.body.entry.id, score: 0.75, runs: 4 }]);
  expect(await lab.read(`/submissions/${poor.id}`)).toMatchObject({
    extendableTo: [],
    extendedBy: [{ id: made.body.id }],
  });
});

test("it is cancelled whole for free, or at the cost of every run; what is unfinished or smoke is refused", async () => {
  await bench(3);
  const runner = await runnerWith();
  const first = await finished(runner, 0.9, 0.1, null);
  const extend = (id = first.id, query = "") => lab.post(`/submissions/${id}/extend${query}`);
  const cancel = async ({ id }) =>
    (await ok(lab.post(`/submissions/${id}/cancel`))).runs.map(({ status }) => status);
  await ok(runner.hello({ slots: 0 }));

  const [smoke, open] = [await ok(lab.submit(undefined, { smoke: "true" })), await ok(lab.submit())];
  const stored = await portal.stored();
  expect(await extend(smoke.id)).toMatchObject(refused(409, /smoke/));
  expect(await extend()).toMatchObject(refused(409, /some have not ended/));
  expect(await extend(first.id, "?track=small")).toMatchObject(refused(400, /: longer\./));
  expect(await portal.stored()).toEqual(stored);
  await Promise.all([smoke, open].map(cancel));

  expect(await cancel(await ok(extend()))).toEqual(["cancelled", "cancelled", "cancelled"]);
  expect(await board("longer")).toEqual([]);
  const again = await ok(extend());
  await ok(runner.hello());
  await runner.begin();
  expect(await cancel(again)).toEqual(["failed", "failed", "failed"]);
});

test("it is held to the quota, and is as public as the first entry is then, even after a free cancel", async () => {
  await bench(1);
  const runner = await runnerWith();
  const { id, entry } = await ok(lab.submit(undefined, { private: "true" }));
  await saveAndGrade(runner, await runner.begin(), 1);
  const extend = () => lab.post(`/submissions/${id}/extend`);

  await ok(portal.maintainer.put("/labs/a/quota", { hours: 2 }));
  expect(await extend()).toMatchObject(refused(409, /reserve 2 h, and a has 1 h left/));
  await ok(portal.maintainer.put("/labs/a/quota", { hours: 3 }));
  await ok(runner.hello({ slots: 0 }));
  const hidden = await ok(extend());
  expect(await portal.visitor.get(`/submissions/${hidden.id}`)).toMatchObject(refused(404));

  await ok(lab.post(`/submissions/${hidden.id}/cancel`));
  await ok(lab.post(`/entries/${entry.id}/publish`));
  await ok(portal.visitor.get(`/submissions/${(await ok(extend())).id}`));
});

test("it takes the first entry's embargo, and keeps it when that is published and extended again", async () => {
  await bench(1);
  const runner = await runnerWith();
  const first = await ok(lab.submit(undefined, { private: "true" }));
  await saveAndGrade(runner, await runner.begin(), 1);
  const extend = () => ok(lab.post(`/submissions/${first.id}/extend`));
  await ok(runner.hello({ slots: 0 }));
  await ok(lab.post(`/submissions/${(await extend()).id}/cancel`));

  const until = `${new Date(Date.now() + 2 * 86_400_000).toISOString().slice(0, 10)}T00:00:00.000Z`;
  await ok(lab.put(`/entries/${first.entry.id}/embargo`, { until }));
  const embargoed = { visibility: "private", embargoUntil: until };
  expect((await extend()).entry).toMatchObject(embargoed);
  await ok(runner.hello());
  await saveAndGrade(runner, await runner.begin(), 1);

  await ok(lab.post(`/entries/${first.entry.id}/publish`));
  await finished(runner, 0.5);
  const again = await extend();
  expect(again.entry).toMatchObject(embargoed);
  expect(again.notices.join(" ")).toContain("stays private");
  expect(await board("longer")).toEqual([]);
});
