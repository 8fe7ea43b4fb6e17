import { expect, test } from "vitest";
import { gate, until } from "../testing/waiting";
import { LIMITS } from "./limits";
import { REQUESTS, rigForTest } from "./testing/requests";
import { KEY } from "./testing/rig";

const user = (part) => [{ role: "user", content: [part] }];
const shell = { type: "function", name: "shell" };

test("the key does not come back in an error, a header or a reply", async () => {
  const quoted = [KEY, btoa(KEY), `${KEY.slice(0, 5)}****${KEY.slice(-4)}`, `${KEY.slice(0, 16)}...`];
  const escaped = KEY.replaceAll("-", "\\u002d").replace("X", "\\u0058");
  const headers = { "x-request-id": KEY, "x-echo": KEY, "set-cookie": KEY, "openai-organization": "org-lab" };
  const fault = {
    status: 400,
    headers,
    body: `{"error":{"message":"Sent ${quoted.join(" and ")} or ${escaped}"}}`,
  };
  const rig = await rigForTest({
    script: ({ index }) => (index === 0 ? { fault } : { text: `Yours is ${KEY}` }),
  });

  const replies = [await rig.call("chat"), await rig.call("chat")];
  expect(JSON.parse(replies[0].text).error.message).toMatch(/^Sent( \[secret key\](.=)?( and| or|$)){5}/);
  expect(replies[1].text).toContain("Yours is [secret key]");
  expect(JSON.stringify([...replies[0].headers])).not.toMatch(new RegExp(`${KEY}|org-lab|x-echo|cookie`));
  expect(JSON.stringify(rig.gateway.variables)).not.toContain(KEY);
});

test("only the run's token and the known paths are let in", async () => {
  const rig = await rigForTest();
  for (const authorization of ["", `Bearer ${KEY}`, `Bearer ${rig.token}x`]) {
    expect((await rig.call("chat", {}, { headers: { authorization } })).status).toBe(401);
    expect((await rig.send("/assay/status", undefined, { headers: { authorization } })).status).toBe(401);
  }
  for (const path of [
    "/v1/files",
    "/v1/embeddings",
    "/v1/messages/batches",
    "/v1/responses/compact",
    "/v1/responses%2f..%2ffiles",
  ]) {
    expect((await rig.send(path, REQUESTS.chat()[1])).status).toBe(404);
  }
  expect((await rig.send("/v1/chat/completions")).status).toBe(404);
  expect(rig.provider.requests).toEqual([]);
});

test("a key given twice reaches the provider once, with the value that was checked", async () => {
  const rig = await rigForTest();
  const twice =
    '{"model":"dearer","max_tokens":9999,"messages":[],"mod\\u0065l":"claude-test","max_tokens":5}';
  expect((await rig.send("/v1/messages", twice)).status).toBe(200);
  expect(rig.provider.requests[0].text).toBe('{"model":"claude-test","max_tokens":5,"messages":[]}');
});

test("what cannot be bounded, or is malformed, is refused with its cause and never sent", async () => {
  const rig = await rigForTest();
  const elsewhere = `${rig.provider.url}/picture`;
  const hosted = { type: "web_search_20250305", name: "web_search" };
  const nested = (depth) => (depth ? { content: [nested(depth - 1)] } : {});
  for (const [api, more, cause] of [
    ["responses", { background: true }, "background"],
    ["responses", { prompt: { id: "pmpt_1" } }, "stored prompts"],
    ["responses", { reasoning: { mode: "pro" } }, "reasoning mode"],
    ["responses", { prompt_cache_options: { ttl: "12h" } }, "more than an hour"],
    ["responses", { input: user({ type: "input_file", file_url: elsewhere }) }, "not its address"],
    ["chat", { web_search_options: {} }, "web_search_options"],
    ["chat", { modalities: ["text", "audio"] }, "audio"],
    ["chat", { messages: user({ type: "input_audio", input_audio: {} }) }, "audio"],
    ["chat", { messages: user({ type: "image_url", image_url: { url: elsewhere } }) }, "not its address"],
    ["chat", { max_tokens: -1 }, "max_tokens must be a whole number"],
    ["chat", { n: "20" }, "n must be a whole number"],
    ["chat", { n: 129 }, "at most 128"],
    ["chat", { Model: "dearer" }, "lower case"],
    ["chat", { model: null }, "must name a model"],
    ["chat", { messages: [nested(9)] }, "nested"],
    ["messages", { tools: [hosted] }, "hosted tool web_search"],
    ["messages", { messages: user({ type: "tool_addition", tool: { definition: hosted } }) }, "hosted tool"],
    [
      "messages",
      { messages: user({ type: "tool_result", content: [{ type: "image", source: { url: elsewhere } }] }) },
      "not its address",
    ],
  ]) {
    expect(await rig.call(api, more)).toMatchObject({ status: 400, text: expect.stringContaining(cause) });
  }
  const deep = `{"model":"gpt-test","metadata":${"[".repeat(50_000)}${"]".repeat(50_000)}}`;
  for (const body of ["", "{", "[]", deep]) expect((await rig.send("/v1/responses", body)).status).toBe(400);
  expect([rig.provider.requests, rig.told.calls]).toEqual([[], []]);
});

test("what would change the price is taken out, and the log says so once", async () => {
  const rig = await rigForTest();
  const tools = [shell, { type: "web_search" }, { type: "shell", environment: { type: "container_auto" } }];
  const input = [{ type: "additional_tools", tools: [shell, { type: "mcp" }] }];
  await rig.call("responses", { tools, input, service_tier: "priority" });
  await rig.call("responses", { tools });
  await rig.call("chat", { n_predict: -1, models: ["dearer"], prediction: { content: "x" } });
  const edits = [{ type: "clear_thinking_20251015" }, { type: "compact_20260112" }];
  const headers = { "anthropic-beta": "context-1m-2025-08-07,interleaved-thinking-2025-05-14" };
  const dearer = { speed: "fast", inference_geo: "us", fallbacks: [{ model: "dearer" }], mcp_servers: [{}] };
  await rig.call("messages", { ...dearer, context_management: { edits } }, { headers });

  const [first, , chat, messages] = rig.provider.requests;
  expect(first.body).toMatchObject({ tools: [shell], input: [{ tools: [shell] }], service_tier: "default" });
  expect(chat.body).toEqual({
    ...REQUESTS.chat()[1],
    service_tier: "default",
    max_completion_tokens: 64_000,
  });
  expect(messages.body).toEqual({ ...REQUESTS.messages()[1], context_management: { edits: [edits[0]] } });
  expect(messages.headers["anthropic-beta"]).toBe("interleaved-thinking-2025-05-14");
  expect(rig.told.notes.filter((line) => line.includes("web_search"))).toHaveLength(1);
});

test("requests past the limits of size and number are refused", async () => {
  const hold = gate();
  const rig = await rigForTest({ script: () => ({ hold: hold.opened }) });
  expect((await rig.send("/v1/responses", " ".repeat(LIMITS.requestBytes + 1))).status).toBe(413);
  expect((await rig.send("/v1/responses", `[${"0,".repeat(LIMITS.requestValues)}0]`)).status).toBe(413);

  const calls = Array.from({ length: LIMITS.calls }, () => rig.call("messages", { stream: true }));
  await until(() => rig.provider.requests.length === LIMITS.calls);
  expect(await rig.call("messages")).toMatchObject({
    status: 429,
    text: expect.stringContaining("At most 128 calls"),
  });
  hold.open();
  await Promise.all(calls);
  expect(rig.told.calls.map(({ sequence }) => sequence)).toEqual([...calls.keys()]);
});
