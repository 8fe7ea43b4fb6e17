export const system = (text) => ({ role: "system", text });
export const user = (text) => ({ role: "user", text });
export const result = (callId, text) => ({ role: "tool", callId, text });
export const says = (text, ...toolCalls) => ({ role: "assistant", text, reasoning: "", toolCalls });
export const call = (id, given, name = "shell") => ({ id, name, arguments: JSON.stringify(given) });

export const exchange = (messages, reply, change = {}) => ({
  sequence: 0,
  api: "chat",
  model: "local/scripted",
  messages,
  continues: false,
  tools: [],
  reply,
  stopReason: "stop",
  tokens: { input: 100, cacheRead: 20, cacheWrite: 3, cacheWriteHour: 0, output: 10, reasoning: 4 },
  costNanoUsd: 1_500_000,
  estimated: false,
  startedAt: new Date("2026-01-01T10:00:00Z"),
  endedAt: new Date("2026-01-01T10:00:02Z"),
  ...change,
});

/** An agent that runs one command a turn, and sends its whole conversation each time. */
export function* shellTurns(count, outputOf = (turn) => `output ${turn}`, name = "c") {
  const messages = [system("Be brief."), user(`Solve ${name}.`)];
  for (let turn = 1; turn <= count; turn++) {
    const reply = says("", call(`${name}${turn}`, { command: `echo "${turn}"` }));
    yield exchange([...messages], reply);
    messages.push(reply, result(`${name}${turn}`, outputOf(turn)));
  }
}
