import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { startProvider } from "@/runner/gateway/testing/provider";

const call = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });
const FINISH = call("finish", { summary: "Done." });
const refusal = (status, message) => ({ fault: { status, body: { error: { message } } } });

/** The agent, with a provider that plays `turns` in order. A turn may be a function of the request. */
async function setUp(model, turns, status = {}) {
  const dir = tempDir();
  const [workspace, logs, instruction] = ["app", "logs", "instruction.md"].map((name) =>
    path.join(dir, name),
  );
  for (const folder of [workspace, logs]) mkdirSync(folder);
  writeFileSync(instruction, "Find the answer.");

  const provider = await startProvider({
    key: "token",
    script: (seen) => (typeof turns[seen.index] === "function" ? turns[seen.index](seen) : turns[seen.index]),
  });
  const statusServer = await listenOnLoopback((_request, response) =>
    response.end(JSON.stringify({ secondsLeft: 7500, budgetUsd: 10, spentUsd: 1.5, ...status })),
  );
  onTestFinished(() => Promise.all([statusServer.close(), provider.close()]));

  return {
    workspace,
    logs,
    requests: provider.requests,
    async run() {
      const child = spawn(process.execPath, [path.join(import.meta.dirname, "researcher", "main.mjs")], {
        env: {
          PATH: process.env.PATH,
          TMPDIR: dir,
          ASSAY_WORKSPACE: workspace,
          ASSAY_LOGS: logs,
          ASSAY_INSTRUCTION: instruction,
          ASSAY_SEED: "7",
          ASSAY_MODEL: model,
          ASSAY_GATEWAY_TOKEN: "token",
          ASSAY_STATUS_URL: statusServer.url,
          OPENAI_BASE_URL: provider.url,
          ANTHROPIC_BASE_URL: new URL(provider.url).origin,
        },
      });
      let log = "";
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));
      const [code] = await once(child, "close");
      expect(provider.errors).toEqual([]);
      return { code, log };
    },
  };
}

const lastMessage = (request) => JSON.stringify((request.body.messages ?? request.body.input).at(-1));

describe.each([
  ["openai/gpt-5", "responses"],
  ["local/small", "chat"],
  ["anthropic/claude-sonnet-4-5", "messages"],
])("with %s", (model, api) => {
  test("it works with files and the shell, and reads its own mistakes", async () => {
    const agent = await setUp(model, [
      call("write_file", { path: "src/a.txt", content: "one two two" }),
      {
        toolCalls: [
          { name: "edit_file", arguments: { path: "src/a.txt", old: "two", new: "2" } },
          { name: "edit_file", arguments: { path: "src/a.txt", old: "one", new: "$& é" } },
          { name: "read_file", arguments: { path: "src/a.txt" } },
          { name: "shell", arguments: { command: "cp src/a.txt answer; echo oops >&2; exit 3" } },
          { name: "shell", arguments: { cmd: "ls" } },
          { name: "browse", arguments: {} },
          { name: "read_file", arguments: { path: "/dev/zero" } },
          { name: "shell", arguments: { command: "seq 100000" } },
        ],
      },
      { text: "I think that I am done." },
      FINISH,
    ]);
    expect((await agent.run()).code).toBe(0);

    expect(readFileSync(path.join(agent.workspace, "answer"), "utf8")).toBe("$& é two two");
    const last = agent.requests.at(-1);
    expect(last).toMatchObject({ api, body: { model: model.split("/")[1] } });
    expect(last.toolResults).toEqual([
      "Wrote src/a.txt.",
      "Error: The text occurs 2 times in src/a.txt, not once.",
      "Edited src/a.txt.",
      "$& é two two",
      "oops\n[Job 1 exited with 3.]",
      "Error: command must be a string.",
      expect.stringContaining("There is no tool browse"),
      "Error: /dev/zero is not a plain file.",
      expect.stringMatching(/^1\n2\n[^]{1,7000}bytes left out[^]{1,7000}100000\n\[Job 2 exited with 0/),
    ]);
    expect(lastMessage(last)).toMatch(/You called no tool.*2 h 5 min and \$8.50 of \$10.00 left/);
  });

  test("a full context is handed over in the model's own notes, and its jobs go on", async () => {
    const agent = await setUp(
      model,
      [
        {
          ...call("shell", { command: "until [ -e go ]; do sleep 0.01; done; echo trained", wait_sec: 0 }),
          text: "An old thought.",
          tokens: { input: 500, cacheRead: 7000 },
        },
        { text: "Job 1 trains the model." },
        FINISH,
        call("write_file", { path: "go", content: "" }),
        call("job", { id: 1 }),
        FINISH,
      ],
      { models: { [model]: { maxInputTokens: 10_000, maxOutputTokens: 1000 } } },
    );
    expect((await agent.run()).code).toBe(0);

    const [first, full, fresh] = agent.requests;
    expect(first.body.max_tokens ?? first.body.max_output_tokens).toBe(1000);
    expect(lastMessage(full)).toContain("Your context is nearly full");
    expect(JSON.stringify(full.body.tool_choice)).toContain("none");
    expect(fresh.text).not.toContain("An old thought.");
    expect(lastMessage(fresh)).toMatch(/Find the answer.*Job 1 trains the model.*Job 1 is running/);
    expect(agent.requests.at(-1).toolResults).toEqual([
      expect.stringContaining("Job 1 is still running"),
      "Wrote go.",
      "trained\n[Job 1 exited with 0.]",
    ]);
  });

  test("killed during a command, it goes on with the same conversation", async () => {
    const agent = await setUp(model, [
      {
        text: "An old thought.",
        toolCalls: [
          { name: "shell", arguments: { command: "echo before" } },
          { name: "shell", arguments: { command: "kill -9 $PPID" } },
        ],
      },
      FINISH,
      FINISH,
    ]);
    expect((await agent.run()).code).toBe(null);
    expect((await agent.run()).code).toBe(0);
    expect(agent.requests[1].text).toContain("An old thought.");
    expect(agent.requests[1].toolResults).toEqual([
      expect.stringContaining("before"),
      expect.stringContaining("may or may not have taken effect"),
    ]);

    // An extension goes on from a run that had finished.
    expect((await agent.run()).code).toBe(0);
    expect(agent.requests[2].toolResults.at(-1)).toBe("Finished.");
    expect(lastMessage(agent.requests[2])).toContain("now goes on");
  });
});

test("a context that overflows unforeseen is started again from the last steps", async () => {
  const agent = await setUp("local/org/model", [
    { ...call("shell", { command: "echo $((6 * 7))000" }), tokens: { input: 9000 } },
    refusal(400, "the request exceeds the available context size"),
    FINISH,
  ]);
  expect((await agent.run()).code).toBe(0);
  expect(agent.requests[2]).toMatchObject({ toolResults: [], body: { model: "org/model" } });
  expect(lastMessage(agent.requests[2])).toMatch(/Find the answer.*Your last steps.*6 \* 7/);
  expect(agent.requests[2].body.max_tokens).toBeLessThan(agent.requests[0].body.max_tokens);
});

test("it warns the model when money is short, and stops cleanly at the cap", async () => {
  const status = { spentUsd: 1 };
  const agent = await setUp(
    "openai/gpt-5",
    [
      () => {
        status.spentUsd = 9.5;
        return call("shell", { command: "sleep 1000", wait_sec: 0 });
      },
      call("job", { id: 1, stop: true }),
      refusal(402, "The budget is spent."),
    ],
    status,
  );
  expect(await agent.run()).toMatchObject({ code: 0, log: expect.stringContaining("cannot pay") });
  expect(lastMessage(agent.requests[0])).not.toContain("Little is left");
  expect(lastMessage(agent.requests[1])).toContain("$0.50 of $10.00 left.] Little is left");
  expect(agent.requests[2].toolResults.at(-1)).toBe("[Job 1 was ended by SIGKILL.]");
});

test("a damaged state, a model that never acts and a refused request each end with their reason", async () => {
  const idle = Array(5).fill({ text: "Hmm." });
  const agent = await setUp("openai/gpt-5", [...idle, refusal(400, "Unknown parameter.")]);
  writeFileSync(path.join(agent.logs, "researcher.json"), '{"turns": [');
  expect(await agent.run()).toMatchObject({
    code: 0,
    log: expect.stringMatching(/cannot be read[^]*no tool in 5/),
  });
  expect(await agent.run()).toMatchObject({ code: 1, log: expect.stringMatching(/400.*Unknown parameter/) });
});
