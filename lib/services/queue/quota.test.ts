import { expect, test } from "vitest";
import { DAY_SEC } from "../context";
import { ok, refused } from "../testing/caller";
import { agentArchive } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { useQueue } from "./testing/scene";

const portal = usePortal();
const { lab, bench, usedHours, runnerWith } = useQueue(portal);

test("a quota holds under a race, a free cancel gives it back, and use lapses after 30 days", async () => {
  await bench(2);
  await ok(portal.maintainer.put("/quotas/default", { hours: 3 }));
  const replies = await Promise.all(["x", "y", "z"].map((name) => lab.submit(agentArchive(name))));
  expect(replies.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
  expect(await lab.submit()).toMatchObject(
    refused(409, /reserve 2 h, and a has 1 h left of its quota of 3 h/),
  );

  const runner = await runnerWith();
  await runner.begin();
  const { id } = replies.find(({ status }) => status === 201).body;
  for (let times = 0; times < 2; times++) await ok(lab.post(`/submissions/${id}/cancel`));
  expect(await usedHours()).toBe(1);

  expect(await ok(portal.maintainer.put("/labs/a/quota", { hours: 0 }))).toMatchObject({ isDefault: false });
  expect(await lab.submit(undefined, { smoke: "true" })).toMatchObject(refused(409));
  expect(await ok(portal.maintainer.put("/labs/a/quota", { hours: null }))).toMatchObject({ hours: 3 });
  portal.pass(30 * DAY_SEC);
  await ok(portal.maintainer.put("/quotas/default", { hours: 0 }));
  await ok(portal.maintainer.submit());
  expect((await portal.maintainer.read("/quotas")).items).toMatchObject([
    { lab: { slug: "a" }, hours: 0, usedHours: 0 },
    { hours: null, usedHours: 2 },
  ]);
});
