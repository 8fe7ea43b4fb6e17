import { expect, test } from "vitest";
import { MAX_ATTEMPTS } from "@/lib/contracts/protocol";
import { NO_TOKENS } from "@/runner/gateway/testing/provider";
import { spendingOf } from "../spending/totals";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";
import { useAttempts } from "./testing/scene";

const portal = usePortal();
const { lab, runOf, offered } = useAttempts(portal);

test("a pause is no fault, and only once the run is handed back can its lab resume it", async () => {
  const { runner, request } = await offered();
  const resume = (caller = lab) => caller.post(`/runs/${request.run}/resume`);
  await ok(runner.start(request));
  await ok(runner.send("run.paused", request, { reason: "No credit.", needsLab: true }));
  expect(await runOf(request)).toMatchObject({ status: "paused", detail: "No credit." });
  expect(await resume()).toMatchObject(refused(409, /goes on by itself/));
  await ok(runner.send("run.resumed", request, { after: "pause" }));
  expect(await runOf(request)).toMatchObject({ status: "running", detail: null });

  let attempt = request;
  for (let pauses = 0; pauses <= MAX_ATTEMPTS; pauses++) {
    const ending = { status: "infrastructure", detail: "No credit.", timings: {}, needsLab: true };
    await ok(runner.send("run.finished", attempt, ending));
    expect((await runOf(request)).status).toBe("paused");
    await ok(resume());
    attempt = await runner.nextRequest();
    expect(attempt).toMatchObject({ run: request.run, seed: request.seed });
  }
});

test("calls reported after their attempt was lost are refused, and are still on the bill", async () => {
  const { runner, request } = await offered();
  await ok(runner.finish(request, "infrastructure"));
  const calls = [{ sequence: 0, model: "openai/m", tokens: NO_TOKENS, costNanoUsd: 7, estimated: false }];
  const usage = { cpuSec: null, peakMemoryMb: null, diskMb: null };
  expect(await runner.send("run.usage", request, { usage, calls })).toMatchObject(refused(409));
  expect(await spendingOf(portal.ctx, request.run)).toMatchObject({ calls: 1, costNanoUsd: 7 });
});
