import { expect, test } from "vitest";
import { useAttempts } from "../attempts/testing/scene";
import { ok, refused } from "../testing/caller";
import { addBenchmark } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";

const portal = usePortal();
const { lab, board, started } = useAttempts(portal);

test("a queued run is no run; one that has begun counts as failed, and its runner is told", async () => {
  await addBenchmark(portal.ctx, { slug: "three", default_stat: "mean" });
  const runner = await scriptedRunner(portal, { slots: 1 });
  const { id } = await ok(lab.submit(undefined, { benchmark: "three" }));
  await runner.complete(0.8);
  const request = await runner.begin();

  const cancelled = await ok(lab.post(`/submissions/${id}/cancel`));
  expect(cancelled.status).toBe("cancelled");
  expect(cancelled.runs.map(({ status }) => status)).toEqual(["graded", "failed", "cancelled"]);
  expect(await until(() => runner.ofType("run.cancelled")[0])).toMatchObject({ attempt: request.attempt });
  expect(await runner.grade(request, 1)).toMatchObject(refused(409));
  expect(await board("three")).toMatchObject([{ score: 0.4, runs: 2 }]);
  expect(await ok(lab.post(`/submissions/${id}/cancel`))).toEqual(cancelled);
});

test("a submission cancelled before anything began leaves no row", async () => {
  const { id } = await ok(lab.submit());
  expect(await board()).toHaveLength(1);
  await ok(lab.post(`/submissions/${id}/cancel`));
  expect(await board()).toEqual([]);
});

test("a run that began and is queued again is not dropped for free", async () => {
  const { runner, submission, request } = await started();
  await ok(runner.finish(request, "infrastructure"));
  expect((await ok(lab.post(`/submissions/${submission.id}/cancel`))).runs[0].status).toBe("failed");
});

test("a maintainer's cancel costs the lab nothing", async () => {
  const { submission } = await started();
  expect((await ok(portal.maintainer.post(`/submissions/${submission.id}/cancel`))).runs).toMatchObject([
    { status: "cancelled", detail: "Cancelled by a maintainer." },
  ]);
});

test("a held run of a cancelled submission is not released", async () => {
  await addBenchmark(portal.ctx, { slug: "two", runs_per_task: 2 });
  const runner = await scriptedRunner(portal, { slots: 1 });
  const { id, runs } = await ok(lab.submit(undefined, { benchmark: "two" }));
  for (let faults = 0; faults < 3; faults++)
    await ok(runner.finish(await runner.nextRequest(), "infrastructure"));
  await ok(lab.post(`/submissions/${id}/cancel`));
  expect(await portal.maintainer.post(`/runs/${runs[0].id}/release`)).toMatchObject(
    refused(409, /cancelled/),
  );
});
