import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const PINS = {
  "mini-swe-agent": ["requirements.txt", /^mini-swe-agent==(\S+)$/m],
  "claude-code": ["package-lock.json", /"@anthropic-ai\/claude-code": "([\d.]+)"/],
  codex: ["package-lock.json", /"@openai\/codex": "([\d.]+)"/],
};

const read = (...names) => readFileSync(path.join(import.meta.dirname, ...names), "utf8");

test.each(Object.entries(PINS))(
  "%s is described by the version that it installs",
  (slug, [file, pattern]) => {
    const [, version] = pattern.exec(read(slug, file));
    expect(read(slug, "agent.toml")).toContain(` ${version},`);
    expect(read("..", "docs", "ready-agents.md")).toContain(version);
  },
);

test.each(["prompt.sh", "status.sh"])("all three programs are told the same, by %s", (file) => {
  expect(new Set(Object.keys(PINS).map((slug) => read(slug, file))).size).toBe(1);
});

test.each(Object.keys(PINS))("the set-up of %s names the installer that a runner lacks", (slug) => {
  const { status, stderr } = spawnSync("/bin/sh", ["setup.sh"], {
    cwd: path.join(import.meta.dirname, slug),
    env: { PATH: "/nowhere" },
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 69, stderr: expect.stringMatching(/(npm|Python).*has none/) });
});
