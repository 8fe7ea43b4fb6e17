import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { runs } from "@/lib/db";
import { ok } from "../testing/caller";
import { agentArchive, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { runScene } from "./testing/scene";

const portal = usePortal();
const USAGE = { cpuSec: null, peakMemoryMb: null, diskMb: null };

describe("a run", () => {
  test("shows anyone its time, cost, GPUs and ending, and only its lab why it paused", async () => {
    const price = { input: 1, output: 2, maxInputTokens: 1000, maxOutputTokens: 100 };
    await ok(portal.maintainer.put("/prices", { id: "local/small", price }));
    const track = { ...TRACK, budget_usd: 5 };
    const { runner, lab, request, at, read, send } = await runScene(portal, {
      track,
      manifest: { model: "local/small" },
    });
    portal.pass(7);
    expect(await read()).toMatchObject({ usedSec: 7, stopped: null, limits: { timeSec: 600, budgetUsd: 5 } });

    const tokens = { input: 10, cacheRead: 20, cacheWrite: 0, cacheWriteHour: 0, output: 5, reasoning: 3 };
    const calls = [false, true].map((estimated, sequence) => ({
      sequence,
      model: "local/small",
      tokens,
      costNanoUsd: 40,
      estimated,
    }));
    await send("run.usage", { usage: { ...USAGE, usedSec: 5 }, calls });
    await send("run.resumed", { after: "restart" });
    await send("run.paused", { reason: "No credit is left.", needsLab: true });
    expect(await read()).toMatchObject({
      status: "paused",
      canResume: false,
      usedSec: 5,
      attempts: [{ restarts: 1 }],
    });
    await send("run.finished", {
      status: "infrastructure",
      detail: "No credit is left.",
      timings: {},
      needsLab: true,
    });
    expect(await read()).toMatchObject({ status: "paused", canResume: true, detail: "No credit is left." });
    const paused = await portal.visitor.read(at());
    expect(paused).toMatchObject({ canResume: false, files: null });
    expect(JSON.stringify(paused)).not.toContain("credit");

    await ok(runner.hello({ protocol: 2, providers: [] }));
    await ok(lab.post(`/runs/${request.run}/resume`));
    expect((await read()).queue).toEqual({ position: 1, waiting: expect.stringContaining("local") });

    await ok(runner.hello({ protocol: 2, providers: ["local"] }));
    const again = await runner.begin();
    const gpus = [
      {
        uuid: "GPU-1",
        model: "Test GPU",
        memoryMb: 8,
        driver: "1.2",
        meanUtilization: 0.5,
        peakMemoryMb: 4,
        samples: 2,
      },
    ];
    const agentEnd = { reason: "budget-limit", exitCode: null, durationMs: 4000 };
    await ok(runner.send("run.usage", again, { usage: { ...USAGE, usedSec: 9, gpus }, agentEnd }));
    await runner.end(again, 0.5);
    expect(await portal.visitor.read(at())).toMatchObject({
      usedSec: 9,
      spending: {
        costNanoUsd: 80,
        models: [{ model: "local/small", estimatedCalls: 1, tokens: { cacheRead: 40, reasoning: 6 } }],
      },
      attempts: [{}, { usage: { gpus } }],
      stopped: expect.stringMatching(/budget of \$5\. What it left was graded\.$/),
    });
  });

  test("names the runs before and after it only to those who may see them", async () => {
    const { runner, lab, request, at, read } = await runScene(portal);
    await runner.end(request, 0.5);
    const [{ id }] = (await ok(lab.submit(agentArchive("more"), { private: "true" }))).runs;
    await portal.ctx.db.update(runs).set({ extendsRunId: request.run }).where(eq(runs.id, id));
    expect((await read()).extendedBy).toEqual([{ id, track: "Small" }]);
    expect((await lab.read(`/runs/${id}`)).extends).toEqual({ id: request.run, track: "Small" });
    expect((await portal.visitor.read(at())).extendedBy).toEqual([]);
  });

  test("that did not use the gateway has an unknown cost, not $0", async () => {
    const { read } = await runScene(portal, { manifest: { model: "some/label" } });
    expect((await read()).spending).toBeNull();
  });
});
