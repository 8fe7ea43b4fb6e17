import { expect, test } from "vitest";
import { gate, until } from "../testing/waiting";
import { providerPauseMs, troubleOf } from "./faults";
import { SteppedClock } from "./testing/clock";
import { FAULTS, startProvider } from "./testing/provider";
import { rigForTest } from "./testing/requests";
import { KEY } from "./testing/rig";

const MINUTE = 60_000;

/** A rig whose portal has already answered, so that the clock moves only for the provider. */
async function steppedRig(script, more = {}) {
  const clock = new SteppedClock();
  const rig = await rigForTest({ clock, script: (seen) => script(clock, seen), ...more });
  await rig.send("/assay/status");
  async function through(...request) {
    let ended = false;
    const reply = rig.call(...request).finally(() => (ended = true));
    await clock.runUntil(() => ended);
    return reply;
  }
  return { ...rig, clock, through };
}

const stream = (...events) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: events.map((data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`).join(""),
});
const failedResponse = (code) =>
  stream(
    { type: "response.created" },
    { type: "response.failed", response: { error: { code, message: "No." } } },
  );
const overloadedStream = stream(
  { type: "message_start", message: { usage: { input_tokens: 9, output_tokens: 1 } } },
  FAULTS.overloaded.body,
);

test.each([
  ["429", "chat", FAULTS.rateLimit],
  ["529", "messages", FAULTS.overloaded],
  ["an overload inside a stream", "messages", overloadedStream],
  ["a rate limit inside a stream", "responses", failedResponse("rate_limit_exceeded")],
])("field case 15: %s for ten minutes is waited out, unseen and unbilled", async (_, api, fault) => {
  const rig = await steppedRig((clock) => (clock.ms < 10 * MINUTE ? { fault } : { text: "Back" }));
  const reply = await rig.through(api, { stream: true });

  expect(reply.status).toBe(200);
  expect(reply.text).not.toMatch(/overloaded_error|rate_limit/);
  expect(rig.clock.ms).toBeLessThanOrEqual(11 * MINUTE);
  expect(rig.provider.requests.length).toBeLessThan(30);
  expect(rig.told.troubles).toEqual([{ reason: expect.any(String), needsLab: false }, null]);
  expect(rig.told.calls).toMatchObject([{ tokens: rig.provider.served, estimated: false }]);
});

test.each([
  ["402", "messages", FAULTS.paymentRequired],
  ["insufficient_quota", "chat", FAULTS.noQuota],
  ["a low credit balance", "messages", FAULTS.lowCredit],
  ["no quota inside a stream", "responses", failedResponse("insufficient_quota")],
])("field case 15: %s at hour 9 holds the call until the lab has paid", async (_, api, fault) => {
  const rig = await steppedRig(({ ms }) => (ms >= 540 * MINUTE && ms < 545 * MINUTE ? { fault } : {}));
  await rig.call(api);
  rig.clock.ms = 540 * MINUTE;
  expect((await rig.through(api, { stream: true })).status).toBe(200);
  expect(rig.told.troubles).toEqual([{ reason: expect.stringContaining("no credit"), needsLab: true }, null]);
  expect(rig.told.calls).toHaveLength(2);
  expect(rig.told.exhausted).toBe(0);
});

test("field case 15: a revoked key holds the call until the lab replaces it", async () => {
  let stored = KEY;
  const rig = await steppedRig(() => ({}), { keys: async (fresh) => ({ openai: fresh ? stored : KEY }) });
  rig.provider.key = "sk-test-the-replacement";
  const reply = rig.through("chat");
  await until(() => rig.clock.ms > 2 * MINUTE);
  expect(rig.told.troubles).toEqual([{ reason: "The provider openai rejects the key.", needsLab: true }]);

  stored = `${rig.provider.key}\n`;
  expect((await reply).status).toBe(200);
  expect(rig.told.troubles.at(-1)).toBeNull();
});

test("a held call ends, at no cost, when the agent hangs up", async () => {
  const rig = await steppedRig(() => ({ fault: FAULTS.rateLimit }));
  const hangUp = new AbortController();
  rig.call("chat", {}, { signal: hangUp.signal }).catch(() => undefined);
  await until(() => rig.told.troubles.length === 1);
  hangUp.abort();
  await until(() => rig.told.troubles.length === 2);
  expect([rig.told.troubles[1], rig.gateway.spentNanoUsd]).toEqual([null, 0]);
});

test("a server that is down costs nothing", async () => {
  const rig = await steppedRig(() => ({}));
  await rig.provider.close();
  rig.call("chat").catch(() => undefined);
  await rig.clock.runUntil(() => rig.clock.ms > MINUTE);
  expect(rig.told.troubles).toEqual([{ reason: expect.stringContaining("ECONNREFUSED"), needsLab: false }]);
  expect(rig.gateway.spentNanoUsd).toBe(0);
});

test("a call that is taken and never answered is charged, and tried only once more", async () => {
  const rig = await steppedRig((_, { index }) => ({ cut: index !== 1 }));
  expect((await rig.through("chat", { max_tokens: 100 })).status).toBe(200);
  expect((await rig.through("chat", { max_tokens: 100 })).status).toBe(502);
  expect(rig.told.calls.map(({ estimated }) => estimated)).toEqual([true, false, true, true]);
  expect(rig.told.troubles.at(-1)).toBeNull();
});

const broken = { status: 500, body: { error: { code: 500, message: "The tool call is not JSON." } } };

test.each([
  ["chat", broken],
  ["responses", failedResponse("server_error")],
  ["messages", { status: 403, body: { error: { message: "Not with that tool." } } }],
])("a call to %s that always fails, while others pass, is the agent's to hear of", async (api, fault) => {
  const rig = await steppedRig(({ ms }, { body }) => (body.stream && ms < 60 * MINUTE ? { fault } : {}));
  expect(await rig.through(api, { stream: true })).toMatchObject({
    status: fault.status,
    text: expect.stringContaining('"error"'),
  });
  expect(rig.clock.ms).toBeLessThan(5 * MINUTE);
  expect(rig.told.troubles.at(-1)).toBeNull();
  expect(rig.provider.bills).toHaveLength(5);
  expect(rig.told.calls.map(({ tokens }) => tokens)).toEqual(rig.provider.bills.map(({ tokens }) => tokens));
});

test("a provider that fails only at counting still takes the call", async () => {
  const rig = await steppedRig(() => ({}));
  rig.provider.countFault = broken;
  expect((await rig.through("responses", { previous_response_id: "resp_0" })).status).toBe(200);
  expect(rig.provider.requests.at(-1).body.previous_response_id).toBe("resp_0");
});

test("a 500 that nearly every call gets is waited out", async () => {
  const rig = await steppedRig(({ ms }, { body, index }) =>
    ms < 20 * MINUTE && (body.stream || index % 3 === 0) ? { fault: broken } : {},
  );
  expect((await rig.through("chat", { stream: true })).status).toBe(200);
});

test("a held call does not stop the clock while a model works on another", async () => {
  const hold = gate();
  const rig = await steppedRig((_, { body }) =>
    body.stream ? { hold: hold.opened } : { fault: FAULTS.rateLimit },
  );
  const thinking = await rig.start("chat", { stream: true });
  rig.call("chat").catch(() => undefined);
  await rig.clock.runUntil(() => rig.clock.ms > MINUTE);
  expect(rig.told.troubles).toEqual([]);

  hold.open();
  await thinking.text();
  expect(rig.told.troubles).toEqual([{ reason: expect.stringContaining("429"), needsLab: false }]);
});

test("a redirect is not followed", async () => {
  const other = await startProvider();
  const fault = { status: 307, headers: { location: `${other.url}/chat/completions` } };
  const rig = await steppedRig((_, { index }) => (index < 2 ? { fault } : {}));
  await rig.through("chat").finally(other.close);
  expect(other.requests).toEqual([]);
  expect(rig.told.troubles[0].reason).toContain("redirect");
});

test("a fault of the request's own reaches the agent as it was written", async () => {
  const body = {
    type: "error",
    error: { type: "invalid_request_error", message: 'prompt is too long: "é"\n' },
  };
  const faults = [{ status: 400, body }, failedResponse("context_length_exceeded")];
  const rig = await steppedRig((_, { index }) => ({ fault: faults[index] }));
  expect(await rig.call("messages")).toMatchObject({ status: 400, text: JSON.stringify(body) });
  expect(await rig.call("responses", { stream: true })).toMatchObject({ status: 200, text: faults[1].body });
  expect([rig.told.troubles, rig.told.calls]).toEqual([[], []]);
});

test.each([
  [429, { type: "rate_limit_error", details: { error_code: "enforced_spend_limit_reached" } }, true],
  [429, { code: "project_spend_limit_exceeded" }, true],
  [400, { message: "You have reached your specified API usage limits." }, true],
  [404, { code: "model_not_found" }, true],
  [403, { type: "permission_error" }, true],
  [200, { code: 502 }, false],
  [403, { code: "cyber_policy" }, undefined],
  [
    429,
    { code: "rate_limit_exceeded", message: "Request too large for gpt-test on tokens per min" },
    undefined,
  ],
  [400, { message: "Unknown tool: Your credit balance is too low" }, undefined],
])("%i with %j needs the lab: %s", (status, error, needsLab) => {
  expect(troubleOf("some", status, error)?.needsLab).toBe(needsLab);
});

test("the provider's own pause is kept, up to five minutes", () => {
  const pause = (headers) => providerPauseMs(1, headers, new Date(0));
  expect(pause({ "retry-after": "20" })).toBe(20_000);
  expect(pause({ "retry-after-ms": "1500", "retry-after": "2" })).toBe(1500);
  expect(pause({ "retry-after": new Date(90_000).toUTCString() })).toBe(90_000);
  expect(pause({ "retry-after": "86400" })).toBe(5 * MINUTE);
});
