import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { describeReadyAgent, READY_SLUGS } from "@/lib/formats/ready-agents";
import { ownPath } from "@/lib/server/root";
import { runCommand } from "../testing/run-command";

let scratch;
beforeEach(() => void (scratch = tempDir()));

const at = (...names) => path.join(scratch, ...names);
const readingOf = (dir) => readAgentManifest(readFileSync(at(dir, "agent.toml")));

const init = (dir, ...args) => runCommand("init", at(dir), ...args);

test("the minimal agent is named after its folder, and runs as it is", async () => {
  const dir = 'new/Zoë\'s "agent"';
  const { stdout, stderr } = await init(dir, "--json");
  expect(JSON.parse(stdout)).toEqual({ dir: at(dir), files: ["agent.toml", "main.mjs"] });
  expect(stderr).toContain(`assay submit '${at("new")}/Zoë'\\''s "agent"' `);
  const { manifest, notices } = readingOf(dir);
  expect({ name: manifest.name, notices }).toEqual({ name: "Zoë-s-agent-", notices: [] });

  mkdirSync(at("app", "kit"), { recursive: true });
  writeFileSync(at("app", "kit", "run.mjs"), 'console.log("Handed in from", process.cwd())');
  writeFileSync(at("instruction.md"), "# The task\nMore.");
  const env = { ...process.env, ASSAY_WORKSPACE: at("app"), ASSAY_INSTRUCTION: at("instruction.md") };
  const log = execFileSync("sh", ["-c", manifest.command], { cwd: at(dir), env, encoding: "utf8" });
  expect(log).toMatch(/^# The task\n[^]*Handed in from .*app\n$/);
});

test.each(READY_SLUGS)("a copy of %s has all its files, and its model and key", async (slug) => {
  const { exampleModel: model } = await describeReadyAgent(ownPath("agents"), slug);
  const provider = model.split("/")[0];
  await init(slug, "--from", slug, "--model", model);
  expect(readdirSync(at(slug))).toEqual(readdirSync(ownPath("agents", slug)));
  expect(readingOf(slug)).toMatchObject({
    manifest: { model, models: [model], keys: { [provider]: `${provider.toUpperCase()}_API_KEY` } },
    notices: [],
  });
});

test("a local server needs no key", async () => {
  await init("local", "--from", "researcher", "--model", "local/org/small", "--no-key");
  expect(readingOf("local").manifest.keys).toBeUndefined();
});

test("it replaces nothing, and writes nothing beside what is in the way", async () => {
  mkdirSync(at("taken"));
  symlinkSync(at("elsewhere"), at("taken", "main.mjs"));
  await expect(init("taken")).rejects.toThrow(/already has main.mjs/);
  expect(readdirSync(at("taken"))).toEqual(["main.mjs"]);
  expect(existsSync(at("elsewhere"))).toBe(false);

  writeFileSync(at("file"), "mine");
  await expect(init("file")).rejects.toThrow(/a file is in the folder's place/);
  expect(readFileSync(at("file"), "utf8")).toBe("mine");
});

test.each([
  [["--model", "openai/gpt-5"], /Add --from/],
  [["--from", "codex"], /Codex needs a model/],
  [["--from", "codex", "--model", "gpt-5"], /must be provider\/model/],
  [["--from", "codex", "--model", 'a/b"\ncommand = "x'], /must be provider\/model/],
  [["--from", "codex", "--model", "anthropic/claude-sonnet-4-5"], /Responses API/],
  [["--from", "claude-code", "--model", "openai/gpt-5"], /Messages API/],
  [["--from", "codex", "--model", "openai/gpt-5", "--key", "sk-123"], /^(?!.*sk-123).*not its value/],
])("%j is refused", async (args, reason) => {
  await expect(init("refused", ...args)).rejects.toThrow(reason);
  expect(existsSync(at("refused"))).toBe(false);
});
