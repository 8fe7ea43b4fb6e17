import { eq } from "drizzle-orm";
import { describe, expect, onTestFinished, test } from "vitest";
import { labSecrets } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { expireLeases } from "../attempts/leases";
import { dispatch } from "../attempts/dispatch";
import { decrypt } from "../crypto";
import { spendingOf } from "../spending";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, agentFiles, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { resealSecrets } from "./reseal";

const portal = usePortal();

const KEY = "sk-test-Qm7xLp9Zr2Tv8Wc4Yd6Hn1";
const TOKEN = "hf_Jb3Ks5Mv7Px9Rt2Vw4Yz6";
const USD = 1e9;
const PRICE = { input: 2, output: 10, maxInputTokens: 1000, maxOutputTokens: 100 };
const AGENT = { model: "openai/test", secrets: ["OPENAI_API_KEY"] };

const setSecret = (who, name, value, lab = "a") =>
  who.send("PUT", `/labs/${lab}/secrets/${name}`, { json: { value } });
const setPrice = (id, price) => portal.maintainer.send("PUT", "/prices", { json: { id, price } });

/** Lab A with two secrets, a priced model, and a track with $10 a run. */
async function scene(track = {}, ...tracks) {
  await addBenchmark(portal.ctx, {
    ...{ runs_per_task: 1, default_stat: "mean" },
    tracks: [{ ...TRACK, budget_usd: 10, ...track }, ...tracks],
  });
  const lab = await portal.lab("a");
  await ok(setSecret(lab, "OPENAI_API_KEY", `${KEY}\r\n`));
  await ok(setSecret(lab, "HF_TOKEN", TOKEN));
  await ok(setPrice("openai/test", PRICE));
  const submit = (manifest = AGENT, query = {}) => lab.submit(agentArchive("probe", "true", manifest), query);
  return { lab, submit };
}

async function newRunner(name = "scripted", slots = 100) {
  const runner = await scriptedRunner(portal, { name, slots: 0 });
  const hello = () => ok(runner.hello({ slots, protocol: 2, providers: ["openai", "local"] }));
  await hello();
  const ask = ({ attempt }, body) =>
    runner.request("POST", `/runner/attempts/${attempt}/allowance`, JSON.stringify(body));
  return {
    ...runner,
    secretsFor: ({ attempt }) => runner.request("GET", `/runner/attempts/${attempt}/secrets`),
    want: (request, usd) => ask(request, { wantNanoUsd: usd * USD }),
    settle: (request, usd) => ask(request, { wantNanoUsd: 0, spentNanoUsd: usd * USD }),
    report: (request, calls, more = {}) =>
      runner.send("run.usage", request, { usage: { cpuSec: 1, peakMemoryMb: 1, diskMb: 1, ...more }, calls }),
    async begin() {
      const request = await runner.nextRequest();
      await ok(runner.start(request));
      return request;
    },
    async end(request) {
      await ok(runner.grade(request, 0.5));
      await ok(runner.finish(request));
    },
    /** Its attempt is lost, and the run comes back to it. */
    async fallSilent() {
      portal.pass(portal.ctx.policy.leaseSec + 1);
      await expireLeases(portal.ctx);
      await hello();
      await dispatch(portal.ctx);
    },
  };
}

const call = (sequence, costNanoUsd, model = "openai/test") => ({
  ...{ sequence, model, costNanoUsd, estimated: sequence === 7 },
  tokens: { input: 1_000_000, cacheRead: 2, cacheWrite: 3, cacheWriteHour: 4, output: 6, reasoning: 5 },
});

const boardEntry = async (track = "small") =>
  (await portal.visitor.read(`/benchmarks/bench/leaderboard?track=${track}`)).entries[0];

describe("a lab's secrets", () => {
  test("only the runner that holds the attempt gets them, and only those declared", async () => {
    const { lab, submit } = await scene();
    await ok(setSecret(await portal.lab("b"), "OPENAI_API_KEY", "the-key-of-lab-b", "b"));
    const [runner, other] = [await newRunner(), await newRunner("other", 0)];
    await ok(submit());
    const request = await runner.begin();
    expect(request.grant).toEqual({
      models: [{ id: "openai/test", price: PRICE }],
      keys: { openai: "OPENAI_API_KEY" },
      variables: [],
    });

    expect(await ok(runner.secretsFor(request))).toEqual({ secrets: { OPENAI_API_KEY: KEY }, retired: [] });
    expect(await other.secretsFor(request)).toMatchObject(refused(404));
    expect(await lab.get(`/runner/attempts/${request.attempt}/secrets`)).toMatchObject(refused(401));
    const { items } = await lab.read("/labs/a/secrets");
    expect(items.map(({ name, usedAt }) => [name, usedAt !== null])).toEqual([
      ["HF_TOKEN", false],
      ["OPENAI_API_KEY", true],
    ]);
    const stored = await portal.stored();
    const jobs = await portal.ctx.db.execute("select * from pgboss.job");
    expect(JSON.stringify([stored, jobs, items, runner.deliveries, portal.logged])).not.toContain(
      KEY.slice(8),
    );
    expect(stored.audit_log.join()).toMatch(/secret\.sent/);

    expect(await ok(setSecret(lab, "OPENAI_API_KEY", "a-newer-key"))).toMatchObject({ replaced: true });
    expect(await ok(runner.secretsFor(request))).toEqual({
      secrets: { OPENAI_API_KEY: "a-newer-key" },
      retired: [],
    });
    await ok(lab.delete("/labs/a/secrets/OPENAI_API_KEY"));
    expect(await ok(runner.secretsFor(request))).toEqual({ secrets: {}, retired: [] });
    await runner.end(request);
    expect(await runner.secretsFor(request)).toMatchObject(refused(409));
  });

  test("a variable that is replaced or deleted can be scrubbed until its attempt ends", async () => {
    const { lab, submit } = await scene();
    const runner = await newRunner();
    await ok(submit({ secrets: ["HF_TOKEN"] }));
    const request = await runner.begin();
    await ok(runner.secretsFor(request));
    await ok(setSecret(lab, "HF_TOKEN", "a-newer-token"));
    const retired = [TOKEN, "a-newer-token"].map((value) => ({ name: "HF_TOKEN", value }));
    await ok(runner.secretsFor(request));
    expect(await ok(runner.secretsFor(request))).toEqual({
      secrets: { HF_TOKEN: "a-newer-token" },
      retired: [retired[0]],
    });
    await ok(lab.delete("/labs/a/secrets/HF_TOKEN"));
    const given = await ok(runner.secretsFor(request));
    expect(given).toEqual({ secrets: {}, retired: expect.arrayContaining(retired) });
    expect((await portal.stored()).attempt_secrets).toHaveLength(2);
    await runner.end(request);
    expect((await portal.stored()).attempt_secrets).toEqual([]);
  });

  test("a model's key is never a variable, whatever it is called", async () => {
    const { lab, submit } = await scene();
    const runner = await newRunner();
    await ok(setSecret(lab, "TEAM_KEY", "the-team-key"));
    const secrets = ["TEAM_KEY", "HF_TOKEN", "OPENAI_API_KEY"];
    const { notices } = await ok(submit({ model: "openai/test", secrets, keys: { openai: "TEAM_KEY" } }));
    const request = await runner.begin();
    expect(request.grant).toMatchObject({ keys: { openai: "TEAM_KEY" }, variables: ["HF_TOKEN"] });
    expect(Object.keys((await ok(runner.secretsFor(request))).secrets).sort()).toEqual([
      "HF_TOKEN",
      "TEAM_KEY",
    ]);
    expect(notices.join()).toMatch(/OPENAI_API_KEY .* is not sent/);
  });

  test("what is refused says why, never repeats the key, and stores nothing", async () => {
    const { lab, submit } = await scene();
    const before = await portal.stored();
    const holding = (files) => lab.submit(tarGz({ ...agentFiles(), ...files }));
    for (const [request, why] of [
      [() => setSecret(lab, KEY, "a-long-enough-value"), /must be a variable name/],
      [() => setSecret(lab, "PIN", "1234"), /fewer than 8/],
      [() => submit({ secrets: ["HF_TOKN"] }), /needs HF_TOKN.*It has HF_TOKEN.*assay secret set HF_TOKN/],
      [() => submit({ secrets: ["OPENAI_API_KEY"] }), /names no model/],
      [
        () => holding({ "conf/keys.py": `${"#".repeat(16_380)}${KEY}` }),
        /"conf\/keys.py" holds .* OPENAI_API_KEY/,
      ],
      [() => holding({ [TOKEN]: "" }), /name holds .* HF_TOKEN/],
    ]) {
      const reply = await request();
      expect(reply).toMatchObject(refused(400, why));
      expect(reply.body.detail).not.toMatch(/Qm7x|Jb3K/);
    }
    expect(await portal.stored()).toEqual(before);
  });

  test("a value that is copied to another row does not open", async () => {
    const { lab, submit } = await scene();
    const named = (name) => eq(labSecrets.name, name);
    const [{ sealed }] = await portal.ctx.db.select().from(labSecrets).where(named("OPENAI_API_KEY"));
    await portal.ctx.db.update(labSecrets).set({ sealed }).where(named("HF_TOKEN"));
    expect((await lab.read("/labs/a/secrets")).items).toMatchObject([
      { readable: false },
      { readable: true },
    ]);
    expect(await submit({ secrets: ["HF_TOKEN"] })).toMatchObject(refused(400, /no longer has/));
  });

  test("the master key can be rotated and the old one dropped, for runners' secrets too", async () => {
    const { ctx } = portal;
    const { secret } = ctx;
    onTestFinished(() => void Object.assign(ctx, { secret, masterKeys: [] }));
    const { submit } = await scene();
    const runner = await newRunner();
    await ok(portal.maintainer.post(`/runners/${runner.id}/secret`, {}));
    await ok(submit({ ...AGENT, secrets: ["OPENAI_API_KEY", "HF_TOKEN"] }));
    const request = await runner.begin();
    const given = await ok(runner.secretsFor(request));
    expect(given.secrets).toEqual({ OPENAI_API_KEY: KEY, HF_TOKEN: TOKEN });

    for (const masterKeys of [["first"], ["second", "first"]]) {
      ctx.masterKeys = masterKeys;
      expect(await resealSecrets(ctx)).toEqual({ resealed: 5, unreadable: 0 });
    }
    Object.assign(ctx, { masterKeys: ["second"], secret: "another installation secret" });
    expect(await resealSecrets(ctx)).toEqual({ resealed: 0, unreadable: 0 });
    expect(await ok(runner.secretsFor(request))).toEqual(given);

    const before = await portal.stored();
    ctx.masterKeys = ["first"];
    expect(await resealSecrets(ctx)).toEqual({ resealed: 0, unreadable: 5 });
    expect(portal.logged.splice(0).at(-1).msg).toMatch(/ASSAY_MASTER_KEYS/);
    expect(await portal.stored()).toEqual(before);
  });

  test("what the first release encrypted still opens", () => {
    const ctx = { secret: "s".repeat(43), masterKeys: ["a later master key"] };
    expect(decrypt(ctx, "runner 1", "v1.td1gnHy2iktWqrtH.bwOz1EKKRsdOHM7QBkM2gw.HmUrS_qyHoO7dMoGNIs")).toBe(
      "whsec_released",
    );
  });
});

describe("prices", () => {
  test("field case 16: a model with no known price, under a $10 cap, is refused before launch", async () => {
    const { submit } = await scene();
    const runner = await newRunner();
    const before = await portal.stored();
    for (const [manifest, why] of [
      [{ model: "local/unheard-of" }, /"local\/unheard-of" has no known price/],
      [{ ...AGENT, models: ["openai/tests"] }, /no known price.*Did you mean openai\/test\?/],
      [{ model: "test" }, /Did you mean openai\/test\?/],
    ])
      expect(await submit(manifest)).toMatchObject(refused(400, why));
    expect(await portal.stored()).toEqual(before);

    const free = { ...PRICE, input: 0, output: 0 };
    await ok(setPrice("local/unheard-of", free));
    await ok(submit({ model: "local/unheard-of" }));
    expect((await runner.nextRequest()).grant.models).toEqual([{ id: "local/unheard-of", price: free }]);
  });

  test("with no budget, a model is only a label, and one that costs money cannot be called", async () => {
    const { submit } = await scene({ budget_usd: 0 });
    const runner = await newRunner();
    expect(await submit()).toMatchObject(refused(400, /no budget/));
    await ok(submit({ model: "My own model" }));
    expect((await runner.nextRequest()).grant).toBeUndefined();
  });

  test("a maintainer's price overrides the list's, for later submissions only", async () => {
    const { submit } = await scene();
    const first = async () => (await portal.visitor.read("/prices?provider=openai&limit=1")).items[0];
    const listed = await first();
    expect(listed).toMatchObject({ origin: "list", source: expect.stringContaining("LiteLLM") });
    await ok(submit({ ...AGENT, model: listed.id }));
    expect(await setPrice(listed.id, { ...PRICE, cache_read: 1 })).toMatchObject(refused(400, /cache_read/));
    await ok(setPrice(listed.id, PRICE));
    expect(await first()).toMatchObject({ id: listed.id, origin: "maintainer", price: PRICE });
    expect((await (await newRunner()).nextRequest()).grant.models[0].price).toEqual(listed.price);
    await ok(portal.maintainer.delete(`/prices?id=${listed.id}`));
    expect(await first()).toEqual(listed);
  });
});

describe("spending", () => {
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
    await runner.end(request);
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
    await runner.end(next);
    expect((await boardEntry()).costUsd).toBe(3.5);
  });

  test("an extension has what the first run left, and its cost and hours include that run's", async () => {
    const longer = { ...TRACK, slug: "longer", extends: "small", time_sec: 7200, budget_usd: 15 };
    const { lab, submit } = await scene({}, longer);
    const runner = await newRunner();
    const { id } = await ok(submit());
    const first = await runner.begin();
    await ok(runner.want(first, 4));
    const upload = `/runner/attempts/${first.attempt}/workspace?hash=${"0".repeat(64)}`;
    await ok(runner.request("PUT", upload, tarGz({ answer: "1" })));
    await runner.end(first);

    await ok(lab.post(`/submissions/${id}/extend`));
    const second = await runner.begin();
    expect(await ok(runner.want(second, 99))).toMatchObject({ grantedNanoUsd: 11 * USD });
    await ok(runner.report(second, [call(0, 5 * USD)], { usedSec: 5400 }));
    await ok(runner.settle(second, 5));
    await runner.end(second);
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
    await runner.end(request);
    expect(await boardEntry()).toMatchObject({ runs: 1, costUsd });
  });
});
