import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { until } from "../testing/waiting";
import { rigForTest } from "./testing/requests";
import { KEY, PRICE } from "./testing/rig";

const TOKENS = { input: 100, cacheRead: 300, cacheWrite: 40, cacheWriteHour: 0, output: 50, reasoning: 20 };
const SCHEMA = { type: "object", properties: { command: { type: "string" } } };
const TURN = {
  text: "Héllo 🌍",
  reasoning: "Let me look.",
  toolCalls: [{ name: "shell", arguments: { command: "ls" } }],
};
const REPLY = {
  role: "assistant",
  text: TURN.text,
  reasoning: TURN.reasoning,
  toolCalls: [{ id: "call_0_0", name: "shell", arguments: '{"command":"ls"}' }],
};
const ASKED = [
  { role: "system", text: "Be brief." },
  { role: "user", text: "What is here?" },
];

const clients = ({ url, token }) => ({
  openai: new OpenAI({ baseURL: `${url}/v1`, apiKey: token, organization: "org-other", maxRetries: 0 }),
  anthropic: new Anthropic({ baseURL: url, apiKey: token, maxRetries: 0 }),
});

/** Each asks, answers the tool call, and gives the text of the first reply. */
const CONVERSATIONS = {
  async chat({ openai }, stream) {
    const tools = [{ type: "function", function: { name: "shell", parameters: SCHEMA } }];
    const messages = ASKED.map(({ role, text }) => ({ role, content: text }));
    const ask = (request = { model: "gpt-test", messages, tools }) =>
      stream
        ? openai.chat.completions.stream(request).finalChatCompletion()
        : openai.chat.completions.create(request);
    const { content, tool_calls } = (await ask()).choices[0].message;
    messages.push(
      { role: "assistant", content, tool_calls, reasoning_content: TURN.reasoning },
      { role: "tool", tool_call_id: tool_calls[0].id, content: "data.csv" },
    );
    await ask();
    return content;
  },
  async responses({ openai }, stream) {
    const tools = [{ type: "function", name: "shell", parameters: SCHEMA }];
    const input = [{ role: "user", content: ASKED[1].text }];
    const ask = (request = { model: "openai/gpt-test", instructions: ASKED[0].text, input, tools }) =>
      stream ? openai.responses.stream(request).finalResponse() : openai.responses.create(request);
    const { output } = await ask();
    input.push(...output, { type: "function_call_output", call_id: output[2].call_id, output: "data.csv" });
    await ask();
    return output[1].content[0].text;
  },
  async messages({ anthropic }, stream) {
    const tools = [{ name: "shell", input_schema: SCHEMA }];
    const messages = [{ role: "user", content: ASKED[1].text }];
    const ask = (
      request = { model: "claude-test", max_tokens: 500, system: ASKED[0].text, messages, tools },
    ) => (stream ? anthropic.messages.stream(request).finalMessage() : anthropic.messages.create(request));
    const { content } = await ask();
    messages.push(
      { role: "assistant", content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: content[2].id, content: "data.csv" }] },
    );
    await ask();
    return content[1].text;
  },
};

describe.each(Object.keys(CONVERSATIONS))("the official client of %s", (api) => {
  test.each([false, true])("uses a tool, and is metered as served (streamed: %s)", async (stream) => {
    const tokens = { ...TOKENS, cacheWriteHour: api === "messages" ? 10 : 0 };
    const rig = await rigForTest({ script: () => ({ ...TURN, tokens }) });
    expect(await CONVERSATIONS[api](clients(rig), stream)).toBe(TURN.text);
    await until(() => rig.told.exchanges.length === 2);

    const model = api === "messages" ? "anthropic/claude-test" : "openai/gpt-test";
    const costNanoUsd = 200_000 + 60_000 + 100_000 + 500_000 + (api === "messages" ? 40_000 : 0);
    expect(rig.told.calls).toEqual(
      [0, 1].map((sequence) => ({ sequence, model, tokens, costNanoUsd, estimated: false })),
    );
    expect(rig.gateway.spentNanoUsd).toBe(2 * costNanoUsd);
    expect(rig.told.notes).toEqual([]);

    const [first, second] = rig.told.exchanges;
    expect(first).toMatchObject({
      api,
      model,
      messages: ASKED,
      reply: REPLY,
      tools: [expect.anything()],
      costNanoUsd,
    });
    expect(second.messages).toEqual([
      ...ASKED,
      REPLY,
      { role: "tool", callId: "call_0_0", text: "data.csv" },
    ]);

    const { headers, body } = rig.provider.requests[0];
    expect(body.model).toBe(model.split("/")[1]);
    expect(headers[api === "messages" ? "x-api-key" : "authorization"]).toContain(KEY);
    expect(JSON.stringify(headers)).not.toMatch(new RegExp(`${rig.token}|org-other`));
  });
});

test("both clients list the declared models, count tokens for nothing, and read a refusal", async () => {
  const rig = await rigForTest();
  const { openai, anthropic } = clients(rig);
  for (const client of [openai, anthropic]) {
    expect((await client.models.list()).data.map(({ id }) => id)).toEqual(["gpt-test", "claude-test"]);
    expect((await client.models.retrieve("openai/gpt-test")).id).toBe("gpt-test");
  }
  const messages = [{ role: "user", content: "Hi" }];
  expect(
    (await anthropic.beta.messages.countTokens({ model: "claude-test", messages })).input_tokens,
  ).toBeGreaterThan(0);
  expect(
    (await openai.responses.inputTokens.count({ model: "gpt-test", input: "Hi" })).input_tokens,
  ).toBeGreaterThan(0);

  const refusal = /did not declare the model dearer. It may use: openai\/gpt-test, anthropic\/claude-test/;
  await expect(openai.chat.completions.create({ model: "dearer", messages })).rejects.toThrow(refusal);
  await expect(anthropic.messages.create({ model: "dearer", max_tokens: 9, messages })).rejects.toThrow(
    refusal,
  );
  expect(rig.provider.requests).toEqual([]);
  expect(rig.gateway.spentNanoUsd).toBe(0);
});

test("a chat stream shows its usage only to a client that asked for it", async () => {
  const rig = await rigForTest();
  expect((await rig.call("chat", { stream: true })).text).not.toContain("prompt_tokens");
  expect((await rig.call("chat", { stream: true, stream_options: { include_usage: true } })).text).toContain(
    "prompt_tokens",
  );
  expect(rig.told.calls.map(({ tokens }) => tokens)).toEqual(rig.provider.bills.map(({ tokens }) => tokens));
});

test("a prompt past the threshold is charged the long-context rates throughout", async () => {
  const price = { ...PRICE, longContext: { aboveTokens: 500, input: 4, output: 15, cacheRead: 0.4 } };
  const rig = await rigForTest({
    price,
    script: ({ index }) => ({ tokens: { input: 100, cacheRead: 400 + index, output: 10 } }),
  });
  await rig.call("messages");
  await rig.call("messages");
  expect(rig.told.calls.map((call) => call.costNanoUsd)).toEqual([380_000, 400_000 + 160_400 + 150_000]);
});

test("a free local server needs no key and no money", async () => {
  const price = { input: 0, output: 0, maxInputTokens: 8192, maxOutputTokens: 8192 };
  const rig = await rigForTest({ capUsd: 0, grant: { models: [{ id: "local/org/small:1b", price }] } });
  rig.provider.key = null;
  const messages = [{ role: "user", content: "Hi" }];
  const { openai } = clients(rig);
  await openai.chat.completions.create({ model: "org/small:1b", messages });
  await openai.chat.completions.create({ model: "org/small:1b", messages, max_completion_tokens: 50 });

  const [first, second] = rig.provider.requests;
  expect(first.headers.authorization).toBeUndefined();
  expect(first.body).toEqual({ model: "org/small:1b", messages });
  expect(second.body).toEqual({ model: "org/small:1b", messages, max_tokens: 50 });
  expect(rig.told.calls[0]).toMatchObject({ costNanoUsd: 0, tokens: rig.provider.bills[0].tokens });
});

test("the status has the time, and the money of the whole run", async () => {
  const allowance = async ({ wantNanoUsd }) => ({ grantedNanoUsd: wantNanoUsd, ceilingNanoUsd: 7e9 });
  const rig = await rigForTest({
    capUsd: 10,
    allowance,
    script: () => ({ tokens: { input: 500, output: 100 } }),
  });
  await rig.call("chat");
  expect(await (await rig.send("/assay/status")).json()).toMatchObject({
    secondsLeft: 3600,
    budgetUsd: 10,
    spentUsd: 3.002,
    models: { "openai/gpt-test": { maxInputTokens: 400_000, maxOutputTokens: 64_000 } },
  });
});
