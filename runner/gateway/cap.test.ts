import { appendFile, cp } from "node:fs/promises";
import path from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { costNanoUsd } from "@/lib/contracts/models";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { gate, until } from "../testing/waiting";
import { settleGateway } from ".";
import { quoteFor } from "./quote";
import { SteppedClock } from "./testing/clock";
import { APIS, rigForTest } from "./testing/requests";
import { KEY, PRICE } from "./testing/rig";

/** From the provider's own tally, by sums that share nothing with the gateway's. */
const billed = ({ served }) => served.input * 2000 + served.cacheWrite * 2500 + served.output * 10_000;
const text = (letters) => [{ role: "user", content: "a".repeat(letters) }];

describe("the cap", () => {
  test("20 parallel streaming calls cannot take a run past its cap", async () => {
    const hold = gate();
    // The dearest that a provider could be: a token for each byte, and all the output that it is allowed.
    const rig = await rigForTest({
      capUsd: 0.75,
      script: (seen) => ({
        hold: hold.opened,
        tokens: { input: 0, cacheWrite: seen.text.length, output: 1e9 },
      }),
    });
    const limits = {
      chat: { max_tokens: 5000, n: 2 },
      responses: { max_output_tokens: 10_000 },
      messages: { max_tokens: 10_000 },
    };
    const calls = Array.from({ length: 20 }, (_, n) =>
      rig.call(APIS[n % 3], { stream: true, ...limits[APIS[n % 3]] }),
    );
    await until(() => rig.provider.requests.length >= 7);
    hold.open();
    const statuses = (await Promise.all(calls)).map(({ status }) => status);

    expect(statuses.toSorted()).toEqual([...Array(8).fill(200), ...Array(12).fill(402)]);
    expect(billed(rig.provider)).toBeLessThanOrEqual(0.75e9);
    expect(billed(rig.provider)).toBeGreaterThan(0.745e9);
    expect(rig.gateway.spentNanoUsd).toBe(billed(rig.provider));
    expect(rig.told.exhausted).toBe(1);
  });

  test("calls that do not fit only because of others wait, and keep their limit", async () => {
    const hold = gate();
    const rig = await rigForTest({ capUsd: 0.25, script: () => ({ hold: hold.opened }) });
    const calls = Array.from({ length: 20 }, () => rig.call("chat", { stream: true, max_tokens: 10_000 }));
    await until(() => rig.provider.requests.length >= 2);
    hold.open();
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(Array(20).fill(200));
    expect(new Set(rig.provider.requests.map(({ body }) => body.max_completion_tokens))).toEqual(
      new Set([10_000]),
    );
    expect(rig.told.exhausted).toBe(0);
  });

  test("no mix of tokens within a call's limits costs more than its quote", () => {
    const rate = fc.integer({ min: 0, max: 90_000 }).map((n) => n / 1000);
    const optional = fc.option(rate, { nil: undefined });
    const rates = {
      input: rate,
      output: rate,
      cacheRead: optional,
      cacheWrite: optional,
      cacheWriteHour: optional,
    };
    const count = fc.nat(2000);
    fc.assert(
      fc.property(
        fc.record({ ...rates, longContext: fc.record({ ...rates, aboveTokens: fc.nat(8000) }) }),
        fc.record({
          input: count,
          cacheRead: count,
          cacheWrite: count,
          cacheWriteHour: count,
          output: count,
        }),
        count,
        (given, tokens, spare) => {
          const price = { ...given, maxInputTokens: 1e6, maxOutputTokens: 1e6 };
          const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.cacheWriteHour + spare;
          const output = { asked: tokens.output, replies: 1, least: 1 };
          const quote = quoteFor(
            { model: { id: "openai/any", price }, output, hourCache: true, capNanoUsd: null },
            prompt,
          );
          expect(quote.costAt(quote.wanted)).toBeGreaterThanOrEqual(costNanoUsd(price, tokens));
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });

  test("a limit that is absent or too large becomes the model's, or less under a small cap", async () => {
    const [rich, poor] = [await rigForTest(), await rigForTest({ capUsd: 1 })];
    await rich.call("responses");
    await rich.call("messages", { max_tokens: 1e15 });
    await poor.call("responses");
    const limits = [rich, poor].flatMap(({ provider }) =>
      provider.requests.map(({ body }) => body.max_output_tokens ?? body.max_tokens),
    );
    expect(limits).toEqual([64_000, 64_000, 32_000]);
  });

  test("thinking is lowered with the limit, so that the request stays valid", async () => {
    const rig = await rigForTest({ capUsd: 0.05 });
    await rig.call("messages", { max_tokens: 32_000, thinking: { type: "enabled", budget_tokens: 31_999 } });
    const { max_tokens, thinking } = rig.provider.requests[0].body;
    expect(max_tokens).toBeLessThan(5000);
    expect(thinking.budget_tokens).toBe(Math.floor(max_tokens / 2));
  });

  test("a reply that is cut short for lack of money ends the budget, and no other does", async () => {
    const rig = await rigForTest({
      capUsd: 0.05,
      script: ({ index }) => ({ tokens: { output: index === 1 ? 10 : 1e6 } }),
    });
    await rig.call("responses", { max_output_tokens: 100 });
    await rig.call("responses");
    expect(rig.told.exhausted).toBe(0);
    expect((await rig.call("responses", { stream: true })).text).toContain("response.incomplete");
    expect(rig.told.exhausted).toBe(1);
  });

  test("a prompt that is too dear by its bytes gets in by its count", async () => {
    const rig = await rigForTest({ capUsd: 0.2 });
    expect((await rig.call("messages", { messages: text(100_000) })).status).toBe(200);

    const chat = await rigForTest({ capUsd: 0.2 });
    expect((await chat.call("chat", { messages: text(60_000) })).status).toBe(200);
    expect((await chat.call("chat", { messages: [...text(60_000), ...text(30_000)] })).status).toBe(200);
    expect((await chat.call("chat", { messages: [...text(60_001), ...text(30_000)] })).status).toBe(400);
  });

  test("one outsize prompt does not end a run that has most of its money", async () => {
    const rig = await rigForTest({ capUsd: 0.5 });
    for (const api of ["chat", "messages"]) {
      const reply = await rig.call(api, { messages: text(1_000_000) });
      expect(reply).toMatchObject({ status: 400, text: expect.stringContaining("prompt is too long") });
    }
    expect([rig.told.exhausted, (await rig.call("chat")).status]).toEqual([0, 200]);
  });

  test("a conversation that the provider holds runs out of money like any other", async () => {
    const rig = await rigForTest({ capUsd: 1 });
    rig.portal.heldByOthers = 0.9e9;
    rig.provider.count = () => 100_000;
    expect((await rig.call("responses", { previous_response_id: "resp_0" })).status).toBe(402);
    expect(rig.told.exhausted).toBe(1);
  });

  test("xAI's reasoning, which no limit bounds, cannot pass the cap", async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 100, total_tokens: 60_010 };
    const grant = { models: [{ id: "xai/gpt-test", price: PRICE }], keys: {}, variables: [] };
    const rig = await rigForTest({
      ...{ grant, capUsd: 1, keys: async () => ({ xai: KEY }) },
      script: () => ({ fault: { status: 200, body: { choices: [], usage } } }),
    });
    const call = () => rig.call("chat", { max_tokens: 100, search_parameters: { mode: "on" } });
    const replies = await Promise.all([call(), call(), call()]);
    expect(rig.gateway.spentNanoUsd).toBe(10 * 2000 + 60_000 * 10_000);
    expect(replies.map(({ status }) => status).toSorted()).toEqual([200, 402, 402]);
    expect(rig.provider.requests[0].body).not.toHaveProperty("search_parameters");
  });

  const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
  const file = { type: "file", file: { file_id: "file-1" } };
  const hour = { type: "text", text: "a".repeat(9000), cache_control: { type: "ephemeral", ttl: "1h" } };
  test.each([
    ["an image", image, 50_000 * 2500],
    ["a file", file, 400_000 * 2500],
    ["an hour's caching", hour, 10_000 * 4000],
  ])("%s is reserved at its most", async (_, part, least) => {
    const rig = await rigForTest({ script: () => ({ silent: true }) });
    await rig.call("chat", { max_tokens: 1, messages: [{ role: "user", content: [part] }] });
    expect(rig.gateway.spentNanoUsd).toBeGreaterThan(least);
    expect(rig.gateway.spentNanoUsd).toBeLessThan(least + 3e6);
  });

  test.each([{ previous_response_id: "resp_0" }, { conversation: "c" }, { input: [{ id: "msg_0" }] }])(
    "what the provider holds is counted first: %j",
    async (held) => {
      const rig = await rigForTest({ capUsd: 0.5 });
      rig.provider.count = () => 300_000;
      expect(await rig.call("responses", held)).toMatchObject({
        status: 400,
        text: expect.stringContaining("could cost $0.79"),
      });
      rig.provider.count = () => 100_000;
      expect((await rig.call("responses", held)).status).toBe(200);
      expect(rig.told.exhausted).toBe(0);
    },
  );
});

describe.each(APIS)("a call to %s that goes wrong", (api) => {
  const limited = { stream: true, [api === "responses" ? "max_output_tokens" : "max_tokens"]: 1000 };

  test("is metered exactly when the agent hangs up", async () => {
    const [hold, hangUp] = [gate(), new AbortController()];
    const rig = await rigForTest({ script: () => ({ hold: hold.opened }) });
    await rig.start(api, limited, { signal: hangUp.signal });
    hangUp.abort();
    await until(() => rig.sockets.some((socket) => socket.closed));
    hold.open();
    await until(() => rig.told.calls.length === 1);
    expect(rig.told.calls[0]).toMatchObject({ estimated: false, tokens: rig.provider.served });
  });

  test.each(["cut", "silent"])("is charged all its output when the stream is %s", async (fault) => {
    const rig = await rigForTest({ script: () => ({ [fault]: true, text: "So far" }) });
    const seen = await rig.call(api, limited).then(
      () => "silent",
      () => "cut",
    );
    expect(seen).toBe(fault);
    await until(() => rig.told.exchanges.length === 1);
    expect(rig.told.exchanges[0]).toMatchObject({ estimated: true, reply: { text: "So far" } });
    expect(rig.gateway.spentNanoUsd).toBeGreaterThan(1000 * 10_000);
  });
});

describe("the allowance", () => {
  test("is a small part of the cap, outlasts an outage, and is settled at the close", async () => {
    const clock = new SteppedClock();
    const rig = await rigForTest({
      clock,
      script: () => ({ tokens: { input: 0, cacheWrite: 40, output: 49_990 } }),
    });
    const halfDollar = () => rig.call("chat", { max_tokens: 50_000 });
    await halfDollar();
    expect(rig.portal.granted).toBe(5e9);

    const outage = gate();
    rig.portal.outage = outage.opened;
    for (let n = 0; n < 8; n++) expect((await halfDollar()).status).toBe(200);
    const stalled = halfDollar();
    await clock.runUntil(() => rig.told.troubles.length > 0);
    expect(rig.told.troubles).toEqual([
      { reason: expect.stringContaining("portal"), needsLab: false, ours: true },
    ]);
    expect(rig.provider.requests).toHaveLength(9);

    outage.open();
    expect((await stalled).status).toBe(200);
    expect(rig.told.troubles.at(-1)).toBeNull();
    await rig.gateway.close();
    await settleGateway(rig.options);
    expect(rig.told.allowances.at(-1).spentNanoUsd).toBe(5e9);
  });

  test("is asked for again before a call is refused", async () => {
    const rig = await rigForTest({ capUsd: 1 });
    rig.portal.heldByOthers = 0.95e9;
    const call = () => rig.call("chat", { max_tokens: 100, messages: text(100_000) });
    expect((await call()).status).toBe(402);
    rig.portal.heldByOthers = 0;
    expect((await call()).status).toBe(200);
  });

  test("that the portal withholds stops the call, and is not the end of the budget", async () => {
    const rig = await rigForTest({ allowance: () => Promise.reject(new Error("The attempt has ended.")) });
    expect((await rig.call("chat")).status).toBe(503);
    expect([rig.provider.requests.length, rig.told.exhausted]).toEqual([0, 0]);
  });
});

test("a runner that dies in the middle of a call forgets no money", async () => {
  const dying = await rigForTest({
    onCall: (call) => (call.sequence === 0 ? Promise.resolve() : Promise.reject(new Error("No space."))),
    script: ({ index }) => ({ hold: index === 2 ? gate().opened : undefined }),
  });
  await dying.call("chat");
  await dying.call("chat");
  await dying.start("chat", { stream: true, max_tokens: 50_000 });
  const dir = tempDir();
  await cp(dying.options.dir, dir, { recursive: true });
  await appendFile(path.join(dir, "calls.jsonl"), '{"ended":2,"ca');

  const next = await rigForTest({ dir, capUsd: 0.6 });
  await next.call("chat", { max_tokens: 50_000 });
  expect(next.provider.requests[0].body.max_completion_tokens).toBeLessThan(10_000);
  expect(next.told.calls.map(({ sequence, estimated }) => [sequence, estimated])).toEqual([
    [1, false],
    [2, true],
    [3, false],
  ]);
  expect(next.told.calls[1].costNanoUsd).toBeGreaterThan(50_000 * PRICE.output * 1000);

  await next.gateway.close();
  await settleGateway(next.options);
  expect(next.told.calls).toHaveLength(3);
  expect(next.portal.granted).toBe(next.gateway.spentNanoUsd);

  await settleGateway({ ...next.options, dir: path.join(dir, "absent") });
  expect(next.portal.granted).toBe(next.gateway.spentNanoUsd);
});

test("closing charges a call that the provider does not finish", async () => {
  const clock = new SteppedClock();
  const rig = await rigForTest({ clock, script: () => ({ hold: gate().opened }) });
  await rig.start("responses", { stream: true });
  const closed = rig.gateway.close();
  await clock.runUntil(() => rig.told.calls.length > 0);
  await closed;
  await settleGateway(rig.options);
  expect(rig.told.calls).toMatchObject([{ estimated: true, costNanoUsd: rig.portal.granted }]);
});
