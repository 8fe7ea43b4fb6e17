import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { costNanoUsd, toNanoUsd } from "@/lib/contracts/models";
import { ownModelSettings } from "@/lib/env";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { SHIPPED_PRICES } from "@/lib/formats/prices";
import { SteppedClock } from "../../gateway/testing/clock";
import { FAULTS, startProvider } from "../../gateway/testing/provider";
import { KEY, PRICE } from "../../gateway/testing/rig";
import { readLastObject } from "./json";
import { PATIENCE } from "./line";
import { useDesk } from "./open";
import { ownAllowance, ownJudges, withOwnDesk } from "./own";

const [GPT, CLAUDE, REASONER] = ["openai/gpt-test", "anthropic/claude-test", "openai/o3-test"];
const schema = z.object({ grade: z.literal([0, 1]) });
const PASS = { text: '{"grade": 1}' };
const question = (model = GPT, more = {}) => ({
  ...{ model, system: "Judge.", turns: [{ role: "user", text: "Is it done?" }], maxOutputTokens: 300 },
  read: (text) => readLastObject(text, schema),
  ...more,
});

/** Every wait passes at once, but that for a reply, which `timeOut` ends. */
async function rig(script, { capUsd = 10, parallel = 4 } = {}) {
  const provider = await startProvider({ key: KEY, script });
  onTestFinished(provider.close);
  const stepped = new SteppedClock();
  const slept = [];
  const sleep = async (ms, signal) => {
    if (ms === PATIENCE.replySec * 1000) return stepped.sleep(ms, signal);
    slept.push(ms);
    stepped.ms += ms;
  };
  const state = { key: KEY, calls: [], exhausted: false, stop: new AbortController() };
  const options = {
    models: [GPT, CLAUDE, REASONER].map((id) => ({ id, price: PRICE })),
    upstreams: new Map(["openai", "anthropic"].map((name) => [name, provider.url])),
    keys: async () => ({ openai: state.key, anthropic: state.key }),
    allowance: async (request) => ownAllowance(capUsd)(request),
    ...{ capUsd, parallel, dir: tempDir(), clock: { now: stepped.now, sleep }, signal: state.stop.signal },
    onCall: async (call) => void state.calls.push(call),
    onExhausted: () => (state.exhausted = true),
    note() {},
  };
  const use = (work) => useDesk(options, work);
  return {
    ...{ provider, slept, state, use },
    ask: (...asked) => use((desk) => desk.ask(question(...asked))),
    askMany: (count) => use((desk) => Promise.all(Array.from({ length: count }, () => desk.ask(question())))),
    timeOut: () => stepped.sleepers.forEach(({ wake }) => wake()),
  };
}

test("each API is asked in its own form, and the calls are metered", async () => {
  const { ask, provider, state } = await rig(() => ({ ...PASS, reasoning: '{"grade": 0}' }));
  const turns = [
    { role: "user", text: "The paper.", cache: true },
    { role: "user", text: "The leaf." },
  ];
  for (const model of [GPT, CLAUDE, REASONER])
    expect(await ask(model, { turns, schema })).toEqual({ ok: true, value: { grade: 1 }, ...PASS });
  const [chat, messages, reasoner] = provider.requests;
  expect(chat.body).toEqual({
    ...{ model: "gpt-test", max_completion_tokens: 300, service_tier: "default" },
    messages: [
      { role: "system", content: "Judge." },
      { role: "user", content: "The paper.\n\nThe leaf." },
    ],
    response_format: {
      type: "json_schema",
      json_schema: { name: "answer", schema: expect.objectContaining({ required: ["grade"] }) },
    },
  });
  expect(messages.headers).toMatchObject({ "x-api-key": KEY, "anthropic-version": "2023-06-01" });
  const content = [
    { type: "text", text: "The paper.", cache_control: { type: "ephemeral" } },
    { type: "text", text: "The leaf." },
  ];
  expect(messages.body).toEqual({
    model: "claude-test",
    system: "Judge.",
    max_tokens: 300,
    messages: [{ role: "user", content }],
  });
  expect(reasoner.body.max_completion_tokens).toBe(25_300);
  expect(state.calls.map((call) => call.costNanoUsd)).toEqual(
    provider.bills.map(({ tokens }) => costNanoUsd(PRICE, tokens)),
  );
});

const rejected = (code, message = "No.") => ({ fault: { status: 400, body: { error: { code, message } } } });

// Each reply but the first holds a passing verdict, which must not be taken.
test.each([
  ["prose", GPT, { text: "Looks fine." }, "malformed", 3],
  ["a reply that is cut off", GPT, { ...PASS, tokens: { output: 1e6 } }, "malformed", 3],
  ["a full window", CLAUDE, { ...PASS, stop: "model_context_window_exceeded" }, "malformed", 3],
  ["a paused turn", CLAUDE, { ...PASS, stop: "pause_turn" }, "malformed", 3],
  ["a refusal field", GPT, { ...PASS, refusal: "I cannot." }, "refused", 2],
  ["a content filter", GPT, { ...PASS, stop: "content_filter" }, "refused", 2],
  ["a refusal as the stop reason", CLAUDE, { ...PASS, refusal: "No." }, "refused", 2],
  ["a filtered question", GPT, rejected("invalid_prompt"), "refused", 1],
  ["a broken connection", GPT, { ...PASS, cut: true }, "unavailable", 2],
  ["an overloaded provider", CLAUDE, { fault: FAULTS.overloaded }, "unavailable", 8],
  ["an account with no credit", GPT, { fault: FAULTS.noQuota }, "unavailable", 1],
])("%s is never a value", async (_what, model, turn, problem, tries) => {
  const { ask, provider } = await rig(() => turn);
  expect(await ask(model)).toEqual({ ok: false, problem, detail: expect.any(String) });
  expect(provider.requests).toHaveLength(tries);
});

test("a model is told what was wrong, and one that is seen to reason gets room for it", async () => {
  const turns = [{ reasoning: "Let me think.", tokens: { output: 1e6 } }, { text: '{"grade": 7}' }, PASS];
  const { ask, provider } = await rig(({ index }) => turns[index]);
  expect((await ask()).value).toEqual({ grade: 1 });
  expect(provider.requests.map(({ body }) => body.max_completion_tokens)).toEqual([300, 25_600, 25_600]);
  expect(provider.requests[2].body.messages.slice(-2)).toEqual([
    { role: "assistant", content: '{"grade": 7}' },
    { role: "user", content: expect.stringContaining("grade: Invalid") },
  ]);
});

test("a server that takes no schema is asked without, and one that finds a question too long says so", async () => {
  const { use, provider } = await rig(({ body, text }) => {
    if (text.includes("long")) return rejected("context_length_exceeded");
    return body.response_format ? rejected("unknown_field") : PASS;
  });
  await use(async ({ ask }) => {
    expect(await ask(question(GPT, { schema }))).toMatchObject({ ok: true });
    expect(await ask(question(GPT, { schema }))).toMatchObject({ ok: true });
    expect(await ask(question(GPT, { system: "long" }))).toMatchObject({ ok: false, tooLong: true });
  });
  expect(provider.requests).toHaveLength(4);
});

test("a silent provider times out, and is charged what was reserved", async () => {
  const { ask, state, timeOut } = await rig(() => new Promise(() => timeOut()));
  expect(await ask()).toMatchObject({ ok: false, problem: "timed-out" });
  expect(state.calls.map(({ estimated }) => estimated)).toEqual([true, true]);
});

test("a limit on the rate is waited out as the provider asks, but not for ever", async () => {
  const limited = { fault: { ...FAULTS.rateLimit, headers: { "retry-after": "100" } } };
  const { ask, provider, slept } = await rig(({ index }) => (index === 2 ? PASS : limited));
  expect(await ask()).toMatchObject({ ok: true });
  expect(slept).toEqual([100_000, 100_000]);
  expect(await ask()).toMatchObject({ problem: "unavailable", detail: expect.stringContaining("rate") });
  expect(provider.requests).toHaveLength(3 + 10);
});

test("a dead provider is given up after three questions, however many wait", async () => {
  const { askMany, provider, slept, state } = await rig(() => PASS, { parallel: 1 });
  await provider.close();
  expect(new Set((await askMany(200)).map(({ problem }) => problem))).toEqual(new Set(["unavailable"]));
  expect(slept).toHaveLength(3 * 7);
  expect(state.calls).toEqual([]);
});

test("a rejected key is read again, and is never quoted", async () => {
  const { use, provider, state } = await rig(() => PASS);
  await use(async ({ ask }) => {
    provider.key = state.key = "sk-replaced-8Hq2Lx9Pw";
    expect(await ask(question())).toMatchObject({ ok: true });
    provider.key = "another";
    const detail = "The provider openai rejects the key. It is the benchmark's key, and not the lab's.";
    expect(await ask(question())).toEqual({ ok: false, problem: "unavailable", detail });
  });
});

test("no more than `parallel` are open, and the budget holds across reopenings", async () => {
  const open = { now: 0, most: 0 };
  const { askMany, provider, state } = await rig(
    async ({ index }) => {
      open.most = Math.max(open.most, ++open.now);
      if (index < 4) await vi.waitUntil(() => open.most === 4, { interval: 1, timeout: 60_000 });
      open.now--;
      return { ...PASS, tokens: { input: 1000, output: 200 } };
    },
    { capUsd: 0.05 },
  );
  expect((await askMany(8)).every(({ ok }) => ok)).toBe(true);
  expect([open.most, state.exhausted]).toEqual([4, false]);
  const answers = await askMany(50);
  expect(answers.map(({ problem }) => problem)).toEqual([
    ...Array(4).fill(undefined),
    ...Array(46).fill("budget"),
  ]);
  expect(costNanoUsd(PRICE, provider.served)).toBe(toNanoUsd(0.048));
  expect(state.exhausted).toBe(true);
});

test("work that is ended from outside rejects, and its open calls are booked", async () => {
  const { askMany, state } = await rig(() => new Promise(() => state.stop.abort(new Error("Stopped."))), {
    parallel: 1,
  });
  await expect(askMany(5)).rejects.toThrow("Stopped.");
  expect(state.calls).toHaveLength(1);
});

test("with no portal, keys and addresses come from the environment", async () => {
  const provider = await startProvider({ key: KEY, script: () => PASS });
  onTestFinished(provider.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("ASSAY_UPSTREAMS", `here=${provider.url}`).stubEnv("HERE_API_KEY", KEY);
  const own = { models: ["here/small"], budgetUsd: 1, parallel: 1 };
  expect(await withOwnDesk(own, (desk) => desk.ask(question("here/small")))).toMatchObject({ ok: true });

  const judges = (id) => () => ownJudges([id], {}, ownModelSettings({}));
  expect(judges(SHIPPED_PRICES.find(({ id }) => id.startsWith("openai/")).id)).toThrow("Set OPENAI_API_KEY");
  expect(judges("openai/gpt-nope")).toThrow("no known price");
  expect(judges("there/small")).toThrow("ASSAY_UPSTREAMS=there=");
});
