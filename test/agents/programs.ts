const CLAUDE = "anthropic/claude-sonnet-5-5";
const GPT = "openai/gpt-6.1-sol";

const call = (name, input, more = {}) => ({ toolCalls: [{ name, arguments: input, ...more }] });
const DONE = { text: "The baseline is handed in." };

/** How a model runs a command in each, and how it ends. */
const mini = {
  slug: "mini-swe-agent",
  shell: (command) => call("bash", { command }),
  finish: call("bash", { command: "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT" }),
  remembers: false,
};
const researcher = {
  slug: "researcher",
  shell: (command) => call("shell", { command }),
  finish: call("finish", { summary: DONE.text }),
  remembers: true,
};
const claude = {
  slug: "claude-code",
  shell: (command) => call("Bash", { command }),
  finish: DONE,
  remembers: true,
};
const codex = {
  slug: "codex",
  // With its newer models, Codex's one tool takes a script.
  shell: (cmd) =>
    call(
      "exec",
      `// @exec: {"yield_time_ms": 600000}\ntext((await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })})).output)`,
      { namespace: "functions" },
    ),
  finish: DONE,
  remembers: true,
};

export const AGENTS = [
  { ...researcher, model: GPT, api: "responses" },
  { ...researcher, model: CLAUDE, api: "messages" },
  { ...mini, model: CLAUDE, api: "messages" },
  { ...mini, model: "openai/gpt-4.1", api: "chat" },
  { ...claude, model: CLAUDE, api: "messages" },
  { ...codex, model: GPT, api: "responses" },
];

/** Those that have something to download. */
export const INSTALLED = [mini.slug, claude.slug, codex.slug];
