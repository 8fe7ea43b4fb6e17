import { expect, test } from "vitest";
import { readAgent, readAgentManifest } from "./agent-manifest";
import { zip } from "./bundle/testing/archives";
import { upload } from "./bundle/testing/scratch";
import { refusalFrom } from "./testing/refusal";

const LEAST = 'name = "Zoë"\ncommand = "node main.mjs"\n';
const MANIFEST = { name: "Zoë", command: "node main.mjs", secrets: [] };
const read = (text, encoding) => readAgentManifest(Buffer.from(text, encoding));

test("only a name and a command are required", () => {
  expect(read(LEAST)).toEqual({ manifest: MANIFEST, notices: [] });
});

test("the other keys are read, and a secret is listed once", () => {
  const { manifest } = read(`${LEAST}model = "a/b"\ndescription = "Tries"\nsecrets = ["A", "B", "A"]`);
  expect(manifest).toEqual({ ...MANIFEST, model: "a/b", description: "Tries", secrets: ["A", "B"] });
});

test("a training cut-off is a month or a day, with or without quotes", () => {
  const cutoff = (text) => read(`${LEAST}training_cutoff = ${text}`).manifest.training_cutoff;
  expect(['"2025-03"', '" 2025-03-31 "', "2025-03-31", "2025-03-31T23:00:00-05:00"].map(cutoff)).toEqual([
    "2025-03",
    ...Array(3).fill("2025-03-31"),
  ]);
  for (const text of ['"March 2025"', '"03/04/2025"', '"2025-13"', '"2025-02-30"', "2025"])
    expect(() => cutoff(text), text).toThrow(/training_cutoff: must be a month or a day/);
});

test("set-up, resuming, models and their keys are read", () => {
  const text = `${LEAST}setup = "npm ci"\nresume = "node again.mjs"\nmodels = ["a/b"]\n[keys]\na = "MINE"`;
  expect(read(text)).toEqual({
    manifest: {
      ...MANIFEST,
      setup: "npm ci",
      resume: "node again.mjs",
      models: ["a/b"],
      keys: { a: "MINE" },
    },
    notices: [],
  });
});

test("a source stands for the commands, and is read as it was pasted", () => {
  const source = `[source]\ngit = " HTTPS://Git.Example/lab/agent.git "\ncommit = "${"AB".repeat(20)}"\nfolder = "./sub/"`;
  expect(read(`name = "a"\n${source}`).manifest.source).toEqual({
    git: "https://git.example/lab/agent.git",
    commit: "ab".repeat(20),
    folder: "sub",
  });
  expect(refusalFrom(() => read(LEAST + source))).toMatch(/command: belongs in the repository's own/);
});

test("it is read as Windows saves it, and no CR reaches the shell", () => {
  const text = '\uFEFFname = "Zoë"\r\ncommand = """\r\ncd src\r\nsh run.sh"""\r\n';
  expect(read(text, "utf16le").manifest).toEqual({ ...MANIFEST, command: "cd src\nsh run.sh" });
  expect(read(LEAST, "latin1")).toEqual({
    manifest: MANIFEST,
    notices: [expect.stringContaining("Windows-1252")],
  });
});

test.each([
  ["modle", 'Did you mean "model"?'],
  ["Secret", 'Did you mean "secrets"?'],
  ["env", 'Did you mean "secrets"?'],
  [
    "colour",
    "The keys are name, command, description, model, training_cutoff, models, secrets, keys, setup, resume, image, source.",
  ],
])("the unknown key %s gets a notice", (key, advice) => {
  expect(read(`${LEAST}${key} = "x"`)).toEqual({
    manifest: MANIFEST,
    notices: [`agent.toml has the unknown key "${key}", which is ignored. ${advice}`],
  });
});

test("many unknown keys do not make many notices", () => {
  const { notices } = read(LEAST + Array.from({ length: 500 }, (_, index) => `k${index} = 1\n`).join(""));
  expect(notices.slice(10)).toEqual(["agent.toml has 490 more unknown keys."]);
});

test.each(["run --topic “a b”", "run –fast", "run\u00a0now"])(
  "the pasted command %s gets a notice",
  (command) => {
    expect(read(`name = "a"\ncommand = "${command}"`).notices).toEqual([
      expect.stringContaining("If it was pasted, retype it."),
    ]);
  },
);

test.each([
  ['name = "a"\ncomand = "b"', /command: is required\. .*"comand".* Did you mean "command"\?/],
  [`[agent]\n${LEAST}`, /name: is required.*Remove its \[header\] line/],
  ['name = "a"\ncommand = ["node", "x"]', /command: must be text in quotes/],
  ['name = " "\ncommand = "b"', /name: must not be empty/],
  ["name = “a”", /agent\.toml, line 1: It has curly quotes/],
  ["# nothing\n", /agent\.toml is empty/],
  [`${LEAST}secrets = "A"`, /secrets: must be a list/],
  [`${LEAST}keys = ["A"]`, /keys: must be a \[keys\] table/],
  [`${LEAST}[keys]\nOpenAI = "A"`, /keys\.OpenAI: is not a provider's name/],
  [`${LEAST}[keys]\nopenai = "A"\nsetup = "make"`, /move setup above the \[keys\] line/],
  [`${LEAST}models = ["gpt-5"]`, /models\[#1\]: must be provider\/model/],
  [`${LEAST}#${"x".repeat(70_000)}`, /^too-large: agent\.toml is larger than 64 KB/],
])("a bad manifest is explained (%#)", (text, message) => {
  expect(refusalFrom(() => read(text))).toMatch(message);
});

test("a key's value, typed where its name belongs, is not repeated", () => {
  expect(refusalFrom(() => read(`${LEAST}secrets = ["A", "sk-live-123"]`))).toBe(
    "invalid: agent.toml: secrets[#2]: must be a variable name, such as MY_KEY.",
  );
});

test("readAgent reads it from a bundle", async () => {
  expect(await readAgent(await upload(zip({ "a/agent.toml": LEAST })))).toEqual(read(LEAST));
  await expect(readAgent({ readFile: async () => null })).rejects.toThrow("The agent has no agent.toml");
});
