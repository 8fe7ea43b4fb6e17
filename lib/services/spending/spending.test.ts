import { expect, test } from "vitest";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { AGENT, paidRuns, USD } from "../secrets/testing/scene";
import { ok, refused } from "../testing/caller";
import { TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { spendingOf } from "./totals";

const portal = usePortal();
const { scene, newRunner, boardEntry } = paidRuns(portal);

const call = (sequence, costNanoUsd, model = "openai/test") => ({
  ...{ sequence, model, costNanoUsd, estimated: sequence === 7 },
  tokens: { input: 1_000_000, cacheRead: 2, cacheWrite: 3, cacheWriteHour: 4, output: 6, reasoning: 5 },
});

test("field case 17: 5,000 calls, some reported twice, give the exact total while running", async () => {
  const { lab, submit } = await scene();
  const runner = await newRunner();
  await ok(submit());
  const request = await runner.begin();

  const calls = Array.from({ length: 5000 }, (_, i) =>
    call(i, 100_001 + i, `openai/${i % 4 ? "test" : "other"}`),
  );
  const costOf = (count) => count * 100_001 + ((count - 1) * count) / 2;
  const usage = { cpuSec: 1, peakMemoryMb: 1, diskMb: 1 };
  for (let from = 0; from < 5000; from += 1000) {
    // At once: an event that is delivered twice, and others that repeat some of its calls.
    const [twice, ...others] = [
      [0, 500],
      [400, 1000],
      [950, 1000],
    ].map(([start, end]) =>
      runner.signedEvent("run.usage", request, { usage, calls: calls.slice(from + start, from + end) }),
    );
    await Promise.all([twice, twice, ...others].map((event) => ok(runner.post(event))));
    expect(await lab.read(`/runs/${request.run}`)).toMatchObject({
      status: "running",
      spending: { calls: from + 1000, costNanoUsd: costOf(from + 1000) },
    });
  }
  await ok(runner.report(request, [call(0, 999), call(0, 999)]));

  const costNanoUsd = costOf(5000);
  expect((await lab.read(`/runs/${request.run}`)).spending).toMatchObject({
    ...{ calls: 5000, estimatedCalls: 1, costNanoUsd, unreportedNanoUsd: 0, earlierNanoUsd: 0 },
    tokens: {
      input: 5e9,
      cacheRead: 10e3,
      cacheWrite: 15e3,
      cacheWriteHour: 20e3,
      output: 30e3,
      reasoning: 25e3,
    },
    models: [
      { model: "openai/other", calls: 1250 },
      { model: "openai/test", calls: 3750 },
    ],
  });
  await runner.end(request, 0.5);
  expect((await boardEntry()).costUsd).toBe(costNanoUsd / USD);
});

test("a run's attempts never hold more than its cap, and a lost one can still give money back", async () => {
  const { submit } = await scene();
  const [runner, other] = [await newRunner(), await newRunner("other", 0)];
  await ok(submit());
  const lost = await runner.begin();
  await Promise.all([1, 4, 2, 3].map((usd) => ok(runner.want(lost, usd))));
  expect(await ok(runner.want(lost, 0))).toEqual({ grantedNanoUsd: 4 * USD, ceilingNanoUsd: 10 * USD });
  await ok(runner.report(lost, [call(0, 1 * USD)]));
  await runner.fallSilent();

  const next = await runner.begin();
  expect(await runner.want(lost, 5)).toMatchObject(refused(409));
  expect(await ok(runner.want(next, 99))).toEqual({ grantedNanoUsd: 6 * USD, ceilingNanoUsd: 6 * USD });
  expect(await spendingOf(portal.ctx, lost.run)).toMatchObject({
    costNanoUsd: USD,
    unreportedNanoUsd: 3 * USD,
  });

  expect(await other.settle(lost, 0)).toMatchObject(refused(404));
  await ok(runner.settle(lost, 1.5));
  await ok(runner.settle(lost, 0));
  expect(await ok(runner.want(next, 99))).toMatchObject({ grantedNanoUsd: 8.5 * USD });
  await ok(runner.settle(next, 2));
  expect(await ok(runner.want(next, 99))).toEqual({ grantedNanoUsd: 2 * USD, ceilingNanoUsd: 2 * USD });
  await runner.end(next, 0.5);
  expect((await boardEntry()).costUsd).toBe(3.5);
});

test("an extension has what the first run left, and its cost and hours include that run's", async () => {
  const longer = { ...TRACK, slug: "longer", extends: "small", time_sec: 7200, budget_usd: 15 };
  const { lab, submit } = await scene({}, longer);
  const runner = await newRunner();
  const { id } = await ok(submit());
  const first = await runner.begin();
  await ok(runner.want(first, 4));
  await ok(runner.upload(first, "workspace", tarGz({ answer: "1" })));
  await runner.end(first, 0.5);

  await ok(lab.post(`/submissions/${id}/extend`));
  const second = await runner.begin();
  expect(await ok(runner.want(second, 99))).toMatchObject({ grantedNanoUsd: 11 * USD });
  await ok(runner.report(second, [call(0, 5 * USD)], { usedSec: 5400 }));
  await ok(runner.settle(second, 5));
  await runner.end(second, 0.5);
  expect(await boardEntry("longer")).toMatchObject({ costUsd: 9, hours: 1.5 });

  // Until it settles, the first is counted at all that it may have spent.
  await ok(runner.settle(first, 3));
  expect([(await boardEntry()).costUsd, (await boardEntry("longer")).costUsd]).toEqual([3, 8]);
  expect(await spendingOf(portal.ctx, second.run)).toMatchObject({ earlierNanoUsd: 3 * USD });
});

test.each([
  ["no network and no model", "none", { secrets: ["HF_TOKEN"] }, 0, 0],
  ["a network and only the gateway's key", "open", AGENT, 2, 2],
  ["a network and a key of its own", "open", { ...AGENT, secrets: ["HF_TOKEN"] }, 2, null],
  ["a network and a gateway that it never used", "open", AGENT, 0, null],
])("the board's cost of a run with %s", async (_, network, manifest, usd, costUsd) => {
  const { submit } = await scene({ network });
  const runner = await newRunner();
  await ok(submit(manifest));
  const request = await runner.begin();
  await ok(runner.settle(request, usd));
  await runner.end(request, 0.5);
  expect(await boardEntry()).toMatchObject({ runs: 1, costUsd });
});
