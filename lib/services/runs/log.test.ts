import { describe, expect, test } from "vitest";
import { useAttempts } from "../attempts/testing/scene";
import { ok } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { runScene } from "./testing/scene";

const portal = usePortal();

describe("the log", () => {
  test("opens at its end, reads back to its beginning and on again, in pages of bounded size", async () => {
    const { log, read } = await runScene(portal);
    const texts = Array.from({ length: 9 }, (_, n) => `${n}`.repeat(50_000));
    for (const text of texts) await log("agent", text);

    const pages = [await read("/logs", { last: true })];
    while (pages[0].earlier !== null)
      pages.unshift(await read("/logs", { last: true, before: pages[0].earlier }));
    expect(pages.map(({ chunks }) => chunks.length)).toEqual([3, 3, 3]);
    expect(pages.flatMap(({ chunks }) => chunks.map(({ text }) => text))).toEqual(texts);

    await log("network", "later");
    expect(await read("/logs", { after: pages.at(-1).next })).toMatchObject({
      chunks: [{ text: "later" }],
      more: false,
    });
    expect(await read("/logs")).toMatchObject({ next: pages[0].next, more: true, complete: false });
    expect((await read("/logs/download", { source: "agent" })).toString()).toBe(texts.join(""));
  });

  test("is filtered by source and downloaded with labels, and a shared grader's part stays hidden", async () => {
    const { log, read, at } = await runScene(portal, { task: taskFiles({ assay: { isolation: "shared" } }) });
    await log("agent", "one\n[grader] tw");
    await log("agent", "o\nthr");
    await log("network", "refused\n");
    await log("grader", "the answer\n");

    const forLab = "[agent] one\n[agent] [grader] two\n[agent] thr\n[network] refused\n";
    expect((await read("/logs/download")).toString()).toBe(forLab);
    expect((await portal.maintainer.read(at("/logs/download"))).toString()).toBe(
      `${forLab}[grader] the answer\n`,
    );
    expect((await read("/logs", { source: "network" })).chunks).toMatchObject([{ text: "refused\n" }]);
    expect((await read("/logs", { source: "grader", last: true })).chunks).toEqual([]);
    expect(await read("/logs/download", { source: "grader" })).toHaveLength(0);
  });
});

describe("its chunks", () => {
  const { lab, started } = useAttempts(portal);

  test("are read on from a cursor, and say when they are complete", async () => {
    const { runner, request } = await started();
    for (const sequence of [0, 1, 2])
      await ok(runner.send("run.log", request, { sequence, source: "agent", text: `${sequence}\n` }));
    const path = `/runs/${request.run}/logs`;
    const first = await lab.read(`${path}?limit=2`);
    expect(first).toMatchObject({ chunks: [{ text: "0\n" }, { text: "1\n" }], more: true, complete: false });
    const second = await lab.read(`${path}?after=${first.next}`);
    expect(second).toMatchObject({ chunks: [{ text: "2\n" }], more: false, complete: false });
    await ok(runner.finish(request, "failed"));
    expect(await lab.read(`${path}?after=${second.next}`)).toEqual({
      chunks: [],
      next: second.next,
      earlier: null,
      more: false,
      complete: true,
    });
  });

  test.each([
    ["outputs", ["agent", "grader"]],
    ["shared", ["agent"]],
  ])("under %s isolation the lab reads %j", async (isolation, sources) => {
    await addBenchmark(portal.ctx, {
      runs_per_task: 1,
      tasks: { only: taskFiles({ assay: { isolation } }) },
    });
    const { runner, request } = await started();
    for (const [sequence, source] of ["agent", "grader"].entries())
      await ok(runner.send("run.log", request, { sequence, source, text: "x" }));
    const read = async (who) =>
      (await who.read(`/runs/${request.run}/logs`)).chunks.map(({ source }) => source);
    expect(await read(lab)).toEqual(sources);
    expect(await read(portal.maintainer)).toEqual(["agent", "grader"]);
  });
});
