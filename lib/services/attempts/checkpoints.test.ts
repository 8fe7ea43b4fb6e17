import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sha256 } from "@/lib/formats/signature";
import { transact } from "../context";
import { putBlob, releaseDoubtedBlobs } from "../storage/shared-blobs";
import { ok, refused } from "../testing/caller";
import { agentArchive } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { artifactOf } from "./artifacts";
import { useAttempts } from "./testing/scene";

const portal = usePortal();
const { lab } = useAttempts(portal);

const offer = (runner, { attempt }, kind, label) =>
  ok(runner.request("POST", `/runner/attempts/${attempt}/${kind}`, JSON.stringify(label)));
const kept = (...contents) => Promise.all(contents.map((content) => portal.ctx.blobs.has(sha256(content))));

async function twoRuns() {
  const runner = await scriptedRunner(portal);
  await ok(runner.hello({ protocol: 2, slots: 2 }));
  for (const name of ["one", "two"]) await ok(lab.submit(agentArchive(name)));
  return { runner, first: await runner.nextRequest(), second: await runner.nextRequest() };
}

test("the next attempt goes on from the last whole one, and older ones are deleted unless another run has them", async () => {
  const { runner, first, second } = await twoRuns();
  await ok(runner.upload(second, "logs", "state 1"));
  for (const [n, usedSec] of [
    [1, 100],
    [2, 200.5],
  ]) {
    await ok(runner.upload(first, "logs", `state ${n}`));
    await ok(runner.upload(first, "checkpoint", `files ${n}`, { logs: sha256(`state ${n}`), usedSec }));
  }
  await ok(runner.upload(first, "checkpoint", "late", { usedSec: 150 }));
  await ok(runner.upload(first, "logs", "state 3"));
  expect(
    await runner.upload(first, "checkpoint", "torn", { logs: sha256("unsent"), usedSec: 300 }),
  ).toMatchObject(refused(400, /have not been sent/));
  expect(await kept("files 1", "state 1", "files 2", "late", "torn")).toEqual([
    false,
    true,
    true,
    false,
    false,
  ]);

  await ok(runner.finish(first, "infrastructure"));
  const next = await until(() =>
    runner
      .ofType("run.requested")
      .findLast(({ run, attempt }) => run === first.run && attempt !== first.attempt),
  );
  expect(next).toMatchObject({
    seed: first.seed,
    resume: { cause: "fault", checkpoint: sha256("files 2"), logs: sha256("state 2"), usedSec: 200.5 },
  });
  const fetched = (kind) =>
    ok(runner.request("GET", `/runner/attempts/${next.attempt}/${kind}`)).then(String);
  expect([await fetched("checkpoint"), await fetched("logs")]).toEqual(["files 2", "state 2"]);
  expect(await runner.upload(first, "checkpoint", "stale", { usedSec: 900 })).toMatchObject(refused(409));

  await ok(runner.upload(next, "workspace", "final", { logs: sha256("state 3") }));
  expect(await kept("files 2", "state 2", "state 3", "final")).toEqual([false, false, true, true]);
});

test("upkeep deletes the files of a save that never committed, and no others", async () => {
  const { runner, first } = await twoRuns();
  await ok(runner.upload(first, "checkpoint", "named"));
  for (const content of ["named", "orphan"]) {
    const file = `${portal.ctx.blobs.scratchDir}/${content}`;
    writeFileSync(file, content);
    await transact(portal.ctx, (ctx) => putBlob(ctx, file, sha256(content)));
  }
  await releaseDoubtedBlobs(portal.ctx);
  expect(await kept("named", "orphan")).toEqual([true, false]);
  expect(await portal.ctx.blobs.doubted()).toEqual([]);
});

test("starting files are sent once for a task, and no other kind is shared between runs", async () => {
  const { runner, first, second } = await twoRuns();
  const label = { hash: sha256("same") };
  expect(await offer(runner, first, "start", label)).toEqual({ known: false });
  for (const kind of ["start", "checkpoint"]) await ok(runner.upload(first, kind, "same"));
  expect(await offer(runner, second, "start", label)).toEqual({ known: true });
  expect(await artifactOf(portal.ctx, second.run, "start")).toMatchObject(label);
  expect(await offer(runner, second, "checkpoint", label)).toEqual({ known: false });
  expect(await offer(runner, first, "checkpoint", { ...label, usedSec: 60 })).toEqual({ known: true });
  expect(await artifactOf(portal.ctx, first.run, "checkpoint")).toMatchObject({ usedSec: 60 });
});
