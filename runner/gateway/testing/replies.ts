/** Each API's reply to a turn, whole and as events, in the shapes that the providers' SDKs declare. */

const halves = (text) => {
  const letters = [...text];
  const middle = Math.ceil(letters.length / 2);
  return [letters.slice(0, middle).join(""), letters.slice(middle).join("")].filter(Boolean);
};
const promptOf = (tokens) => tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.cacheWriteHour;
const named = (events) => events.map((data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`);

function chat({ id, body, text, reasoning, toolCalls, tokens, truncated, silent, refusal, stop }) {
  const head = { id: `chatcmpl-${id}`, created: 1, model: body.model };
  const usage = silent
    ? undefined
    : {
        prompt_tokens: promptOf(tokens),
        completion_tokens: tokens.output,
        total_tokens: promptOf(tokens) + tokens.output,
        prompt_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
        completion_tokens_details: { reasoning_tokens: tokens.reasoning },
      };
  const calls = toolCalls.map((call) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  const finish = stop ?? (truncated ? "length" : calls.length ? "tool_calls" : "stop");
  const counted = body.stream_options?.include_usage;
  const chunk = (delta, finish_reason = null) => ({
    ...head,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, logprobs: null, finish_reason }],
    usage: counted ? null : undefined,
  });
  const chunks = [
    chunk({ role: "assistant", content: "" }),
    ...halves(reasoning).map((part) => chunk({ reasoning_content: part })),
    ...halves(text).map((part) => chunk({ content: part })),
    ...calls.flatMap((call, index) => [
      chunk({ tool_calls: [{ ...call, index, function: { ...call.function, arguments: "" } }] }),
      ...halves(call.function.arguments).map((part) =>
        chunk({ tool_calls: [{ index, function: { arguments: part } }] }),
      ),
    ]),
    chunk({}, finish),
    ...(counted && usage ? [{ ...chunk({}), choices: [], usage }] : []),
  ];
  const message = {
    role: "assistant",
    content: text || null,
    refusal: refusal ?? null,
    reasoning_content: reasoning || undefined,
    tool_calls: calls.length ? calls : undefined,
  };
  const choices = [{ index: 0, message, logprobs: null, finish_reason: finish }];
  return {
    whole: { ...head, object: "chat.completion", choices, usage },
    events: [...chunks.map((data) => JSON.stringify(data)), "[DONE]"].map((data) => `data: ${data}\n\n`),
  };
}

function itemEvents(item, output_index) {
  const at = { item_id: item.id, output_index };
  const added = (blank) => ({
    type: "response.output_item.added",
    output_index,
    item: { ...item, ...blank },
  });
  const grow = (name, field, whole, more = {}) => [
    ...halves(whole).map((delta) => ({ type: `response.${name}.delta`, ...at, ...more, delta })),
    { type: `response.${name}.done`, ...at, ...more, [field]: whole },
  ];
  const inPart = (partName, textName, part, index) => [
    { type: `response.${partName}.added`, ...at, ...index, part: { ...part, text: "" } },
    ...grow(textName, "text", part.text, index),
    { type: `response.${partName}.done`, ...at, ...index, part },
  ];
  const start = {
    reasoning: () => [
      added({ summary: [] }),
      ...inPart("reasoning_summary_part", "reasoning_summary_text", item.summary[0], { summary_index: 0 }),
    ],
    message: () => [
      added({ content: [], status: "in_progress" }),
      ...inPart("content_part", "output_text", item.content[0], { content_index: 0 }),
    ],
    function_call: () => [
      added({ arguments: "", status: "in_progress" }),
      ...grow("function_call_arguments", "arguments", item.arguments),
    ],
    custom_tool_call: () => [added({ input: "" }), ...grow("custom_tool_call_input", "input", item.input)],
  };
  return [...start[item.type](), { type: "response.output_item.done", output_index, item }];
}

function responses({ id, body, text, reasoning, toolCalls, tokens, truncated, silent }) {
  const output = [
    reasoning && { type: "reasoning", id: `rs_${id}`, summary: [{ type: "summary_text", text: reasoning }] },
    text && {
      type: "message",
      id: `msg_${id}`,
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text, annotations: [] }],
    },
    ...toolCalls.map(({ id: call_id, name, namespace, arguments: given }) => ({
      id: `fc_${call_id}`,
      call_id,
      name,
      namespace,
      status: "completed",
      ...(typeof given === "string"
        ? { type: "custom_tool_call", input: given }
        : { type: "function_call", arguments: JSON.stringify(given) }),
    })),
  ].filter(Boolean);
  const usage = {
    input_tokens: promptOf(tokens),
    input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
    output_tokens: tokens.output,
    output_tokens_details: { reasoning_tokens: tokens.reasoning },
    total_tokens: promptOf(tokens) + tokens.output,
  };
  const whole = {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    model: body.model,
    status: truncated ? "incomplete" : "completed",
    error: null,
    incomplete_details: truncated ? { reason: "max_output_tokens" } : null,
    output,
    usage: silent ? null : usage,
  };
  const begun = { ...whole, status: "in_progress", incomplete_details: null, output: [], usage: null };
  const events = [
    { type: "response.created", response: begun },
    { type: "response.in_progress", response: begun },
    ...output.flatMap(itemEvents),
    { type: `response.${whole.status}`, response: whole },
  ];
  return { whole, events: named(events.map((event, sequence_number) => ({ ...event, sequence_number }))) };
}

function blockEvents(block, index) {
  const [blank, deltas] = {
    thinking: () => [
      { thinking: "", signature: "" },
      [
        ...halves(block.thinking).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature: block.signature },
      ],
    ],
    text: () => [{ text: "" }, halves(block.text).map((text) => ({ type: "text_delta", text }))],
    tool_use: () => [
      { input: {} },
      halves(JSON.stringify(block.input)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ],
  }[block.type]();
  return [
    { type: "content_block_start", index, content_block: { ...block, ...blank } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function messages({ id, body, text, reasoning, toolCalls, tokens, truncated, silent, refusal, stop: given }) {
  const content = [
    reasoning && { type: "thinking", thinking: reasoning, signature: "c2lnbmVk" },
    text && { type: "text", text },
    ...toolCalls.map((call) => ({ type: "tool_use", id: call.id, name: call.name, input: call.arguments })),
  ].filter(Boolean);
  const input = {
    input_tokens: tokens.input,
    cache_read_input_tokens: tokens.cacheRead,
    cache_creation_input_tokens: tokens.cacheWrite + tokens.cacheWriteHour,
    cache_creation: {
      ephemeral_5m_input_tokens: tokens.cacheWrite,
      ephemeral_1h_input_tokens: tokens.cacheWriteHour,
    },
  };
  const output = {
    output_tokens: tokens.output,
    output_tokens_details: { thinking_tokens: tokens.reasoning },
  };
  const told = (usage) => (silent ? undefined : usage);
  const usual = truncated ? "max_tokens" : toolCalls.length ? "tool_use" : "end_turn";
  const stop = {
    stop_reason: given ?? (refusal ? "refusal" : usual),
    stop_sequence: null,
  };
  const head = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model };
  const begun = { ...head, content: [], stop_reason: null, stop_sequence: null };
  return {
    whole: { ...head, content, ...stop, usage: told({ ...input, ...output }) },
    events: named([
      { type: "message_start", message: { ...begun, usage: told({ ...input, output_tokens: 1 }) } },
      { type: "ping" },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: stop, usage: told({ input_tokens: null, ...output }) },
      { type: "message_stop" },
    ]),
  };
}

export const REPLIES = { chat, responses, messages };
