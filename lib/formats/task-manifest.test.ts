import { describe, expect, test } from "vitest";
import { freezeFolder } from "./bundle";
import { folderOf, optionsWith } from "./bundle/testing/scratch";
import { readTask, readTaskManifest } from "./task-manifest";
import { refusalFrom } from "./testing/refusal";

const read = (text) => readTaskManifest(Buffer.from(text), "probe");
const subtask = (slug, ...metrics) =>
  `[[metadata.assay.subtasks]]\nslug = "${slug}"\n` +
  metrics.map((metric) => `[[metadata.assay.subtasks.metrics]]\n${metric}\n`).join("");

const METRIC = {
  direction: "higher",
  baseline: null,
  reference: null,
  scored: true,
  cap: null,
  meanOf: null,
};

test("a task that says nothing gets Harbor's one reward", () => {
  expect(read('version = "1.0"')).toEqual({
    title: "probe",
    summary: null,
    category: null,
    isolation: "shared",
    setup: null,
    execute: null,
    image: null,
    agentTimeoutSec: null,
    verifierTimeoutSec: 600,
    setupTimeoutSec: 600,
    cpus: null,
    memoryMb: null,
    storageMb: null,
    gpus: 0,
    baseline: null,
    reference: null,
    data: [],
    subtasks: [
      {
        slug: "main",
        title: "main",
        primary: true,
        metrics: [{ ...METRIC, slug: "reward", title: "reward", key: "reward" }],
      },
    ],
  });
});

test("Harbor's settings are read, and its other keys ignored", () => {
  const spec = read(`
    task = { name = "org/probe", authors = [{ name = "A" }] }
    metadata = { category = "mindset", summary = "Short.", tags = ["a"], essay = { words = 300 } }
    agent = { timeout_sec = 90.5, user = "root" }
    verifier = { timeout_sec = 30, env = { A = "b" } }
    environment = { build_timeout_sec = 45, docker_image = "python:3", cpus = 0.5, memory_mb = 512, storage = "1.5G", gpus = 2, allow_internet = true }
  `);
  expect(spec).toMatchObject({
    category: "mindset",
    summary: "Short.",
    agentTimeoutSec: 90.5,
    verifierTimeoutSec: 30,
    setupTimeoutSec: 45,
    image: "python:3",
    cpus: 0.5,
    memoryMb: 512,
    storageMb: 1536,
    gpus: 2,
  });
});

test("free-form metadata of another shape is ignored", () => {
  expect(read('metadata = { category = ["a"], summary = 1 }')).toMatchObject({
    category: null,
    summary: null,
  });
});

test.each([
  ["2G", 2048],
  ["512m", 512],
  ["4 GiB", 4096],
  ["2048K", 2],
])("memory = %j is %i MB", (size, megabytes) => {
  expect(read(`environment.memory = "${size}"`).memoryMb).toBe(megabytes);
});

test("our tables are read", () => {
  const spec = read(`
    [metadata.assay]
    title = "Probe"
    summary = "Ours."
    isolation = "split"
    setup = "make data"
    execute = "node predict.mjs"
    baseline = { label = "Counts" }
    reference = { kind = "published-result", label = "A paper", source = "Table 2", url = "https://example.org/p" }
    data = [{ label = "Words", license = "CC0" }]
    ${subtask("fit", 'slug = "a"', 'slug = "b"\ntitle = "Loss"\nkey = "B"\ndirection = "lower"\nbaseline = 2\nreference = 0.5\ncap = 3\nscored = false', 'slug = "c"\nmean_of = ["a", "b"]')}
  `);
  expect(spec).toMatchObject({
    title: "Probe",
    summary: "Ours.",
    isolation: "split",
    setup: "make data",
    execute: "node predict.mjs",
    baseline: { label: "Counts", source: null, url: null },
    reference: {
      kind: "published-result",
      label: "A paper",
      source: "Table 2",
      url: "https://example.org/p",
    },
    data: [{ label: "Words", license: "CC0", source: null, url: null }],
  });
  expect(spec.subtasks).toEqual([
    {
      slug: "fit",
      title: "fit",
      primary: false,
      metrics: [
        { ...METRIC, slug: "a", title: "a", key: "fit.a" },
        {
          slug: "b",
          title: "Loss",
          key: "B",
          direction: "lower",
          baseline: 2,
          reference: 0.5,
          scored: false,
          cap: 3,
          meanOf: null,
        },
        { ...METRIC, slug: "c", title: "c", key: "fit.c", meanOf: ["a", "b"] },
      ],
    },
  ]);
});

test.each([
  ["", "it is empty"],
  ['metadata.assay.titel = "a"', 'metadata.assay: unknown key "titel" (did you mean "title"?)'],
  [
    'metadata.assay.baseline = { label = "a", value = 1 }',
    'unknown key "value" (the keys here are label, source, url, command)',
  ],
  [
    subtask("s", 'slug = "m"\nmeanOf = ["a"]'),
    'subtasks[s].metrics[m]: unknown key "meanOf" (did you mean "mean_of"?)',
  ],
  ['[assay]\nisolation = "outputs"', 'the table "assay" would be ignored'],
  ['[metadata.asay]\nisolation = "outputs"', 'the table "metadata.asay" would be ignored'],
  ['[Metadata.assay]\nisolation = "outputs"', 'the table "Metadata.assay" would be ignored'],
  ['metadata.assay.isolation = "Outputs"', 'must be one of "outputs", "split", "shared", not "Outputs"'],
  ['metadata.assay.isolation = "split"', "needs metadata.assay.execute"],
  ['metadata.assay.execute = "run"', 'runs only with isolation = "split"'],
  ['metadata.assay.reference.label = "a"', "metadata.assay.reference.kind: must be one of"],
  ['metadata.assay.data = [{ label = "a" }]', "data[#1].license: is required"],
  [
    'metadata.assay.baseline = { label = "a", url = "javascript:void(0)" }',
    "must be an http or https address",
  ],
  ['[metadata.assay.subtasks]\nslug = "a"', "[[double-bracketed]]"],
  [subtask("s"), "subtasks[s].metrics: is required"],
  [subtask("Big Name", 'slug = "m"'), "subtasks[#1].slug: must be 1 to 64 lower-case"],
  [subtask("s", 'slug = "m"\nreference = nan'), "metrics[m].reference: must be a finite number"],
  [
    subtask("s", 'slug = "m"\nreference = "0.5"'),
    "metrics[m].reference: must be a finite number, with no quotes",
  ],
  [subtask("s", 'slug = "m"') + subtask("s", 'slug = "n"'), 'two sub-tasks have the slug "s"'],
  [subtask("s", 'slug = "m"', 'slug = "m"'), 'sub-task "s" has two metrics with the slug "m"'],
  [subtask("s", 'slug = "m"') + subtask("t", 'slug = "m"\nkey = "s.m"'), 'two metrics have the key "s.m"'],
  [
    subtask("s", 'slug = "m"\nmean_of = ["m"]'),
    'mean_of of the metric "s.m" names "m". It may name only measured',
  ],
  [subtask("s", 'slug = "a"', 'slug = "m"\nmean_of = ["a", "a"]'), 'names "a" twice'],
  ["agent.timeout_sec = 0", "agent.timeout_sec: must be more than 0"],
  ["environment.gpus = -1", "environment.gpus: must be at least 0"],
  ["verifier.timeout_sec = 3e9", "must be at most 24 days"],
  ["environment.memory = 2048", "environment.memory: must be a size with a unit"],
  ['environment = { memory = "1G", memory_mb = 512 }', "is 1024 MB but environment.memory_mb is 512"],
])("a bad task is explained (%#)", (text, message) => {
  const refusal = refusalFrom(() => read(text));
  expect(refusal).toMatch(/^invalid: task\.toml: /);
  expect(refusal).toContain(message);
});

describe("readTask", () => {
  const FILES = {
    "task.toml": 'version = "1.0"',
    "instruction.md": "\uFEFFDo it.\r\n",
    "tests/test.sh": "true\n",
  };
  const readFolder = async (files) =>
    readTask(await freezeFolder(folderOf(files), { ...optionsWith(), manifest: "task.toml" }), "probe");

  test("gives the spec and the instruction", async () => {
    expect(await readFolder(FILES)).toEqual({ spec: read(FILES["task.toml"]), instruction: "Do it.\n" });
  });

  test.each([
    [{ "instruction.md": null }, 'The task "probe" has no instruction.md'],
    [{ "instruction.md": " \n" }, "has an empty instruction.md"],
    [{ "tests/test.sh": null }, "has no tests/test.sh"],
    [{ "tests/test.sh": "#!/bin/sh\r\ntrue\r\n" }, "Windows line ends in tests/test.sh"],
  ])("refuses %j", async (changes, message) => {
    await expect(readFolder({ ...FILES, ...changes })).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringContaining(message),
    });
  });
});
