import { expect, test } from "vitest";
import { writeDetails } from "./task-details";
import { readTask, readTaskManifest } from "./task-manifest";
import { taskTemplate } from "./task-template";
import { refusalFrom } from "./testing/refusal";

const bundleOf = (files) => ({ readFile: async (path) => (files[path] ? Buffer.from(files[path]) : null) });
const TEMPLATE = Object.fromEntries(taskTemplate("Points"));
const specOf = async (files) => (await readTask(bundleOf(files), "t")).spec;

async function rewrite(own, details) {
  const files = { ...TEMPLATE, ...own };
  const written = await writeDetails(bundleOf(files), await specOf(files), details);
  if (!written) return null;
  const text = Buffer.from(written.content).toString();
  return { ...written, text, spec: await specOf({ ...files, [written.path]: text }) };
}

const METRIC = {
  key: "k",
  direction: "lower",
  baseline: 0,
  reference: -1e-7,
  scored: true,
  cap: 3,
  meanOf: null,
};
const DETAILS = {
  title: 'A "title" # [with] \\ marks',
  summary: "Two lines\n[metadata.assay.paper]",
  category: "vision",
  paper: { title: "Zoë's paper", url: "https://papers.test/1", date: "2025-03-14" },
  license: "MIT",
  heldOut: true,
  protected: ["data/**"],
  visible: ["tests/inputs.csv"],
  tolerance: 0,
  gradingTolerance: 0.1,
  baseline: { label: "Linear", source: null, url: null, command: "python base.py" },
  reference: { kind: "timed-attempts", label: "Students", source: "Table 3", url: null, n: 8, hours: 1.5 },
  data: [{ label: "Points", license: "CC0-1.0", source: null, url: null }],
  subtasks: [
    {
      ...{ slug: "a", title: "A", primary: true },
      metrics: [
        { ...METRIC, slug: "m", title: "M", tolerance: 0.5, plausible: { min: -1 } },
        { ...METRIC, slug: "n", title: "n", key: "a.n", scored: false, meanOf: ["m"] },
      ],
    },
  ],
};

test.each([
  ["its own tables", {}, "task.toml"],
  [
    "Harbor's keys alone",
    { "task.toml": 'version = "1.0"\r\n[metadata]\r\ncategory = "x"\r\n' },
    "task.toml",
  ],
  ["inline tables", { "task.toml": 'metadata.assay = { baseline = { label = "Old" } }\n' }, "task.toml"],
  [
    "a header in a string",
    { "task.toml": '[metadata.assay]\nsetup = """\n[ -f x ]\n[x]\n"""\n' },
    "task.toml",
  ],
  [
    "an assay.toml",
    { "task.toml": 'version = "1.0"', "assay.toml": '[baseline]\nlabel = "Old"' },
    "assay.toml",
  ],
])("every detail reads back from a task with %s, and nothing else changes", async (_, own, path) => {
  const written = await rewrite(own, DETAILS);
  expect(written.path).toBe(path);
  expect(written.spec).toEqual({
    ...(await specOf({ ...TEMPLATE, ...own })),
    ...DETAILS,
    hasLaterKeys: true,
  });
});

test("details that a task has already make no new version", async () => {
  const { title, summary, baseline, reference, subtasks, data } = await specOf(TEMPLATE);
  const same = { title, summary, baseline, reference, subtasks, data, paper: null, heldOut: false };
  expect(await rewrite({}, same)).toBeNull();
});

test("null removes a detail, also where Harbor's key would show through", async () => {
  const own = {
    "task.toml": '[metadata]\ncategory = "x"\n[metadata.assay]\nheld_out = true\nlicense = "MIT"',
  };
  const { spec } = await rewrite(own, { category: null, license: null, heldOut: false });
  expect([spec.category, spec.license, spec.heldOut]).toEqual([null, undefined, undefined]);
});

test("tables that do not change stay as they were typed, and lost comments are told of", async () => {
  const kept = '# Ours\nversion="1.0"\n\n[agent]\ntimeout_sec = 60.0 # a minute\n\n# From Table 2\n';
  const own = { "task.toml": `${kept}[metadata.assay.baseline]\nlabel = "Old" # to do\n` };
  const baseline = { label: "New", source: null, url: null };
  expect(await rewrite(own, { baseline })).toMatchObject({
    text: `${kept}[metadata.assay.baseline]\nlabel = "New"\n`,
    notices: [expect.stringContaining("without their comments")],
  });
  const added = await rewrite(own, { license: "MIT" });
  expect(added).toMatchObject({ text: expect.stringContaining(own["task.toml"]), notices: [] });
});

const read = (toml) => readTaskManifest(Buffer.from(toml), "t");

test("a paper's date may be typed with or without quotes", () => {
  for (const date of ["2025-03-14", '"2025-03-14"'])
    expect(read(`[metadata.assay.paper]\ntitle = "P"\ndate = ${date}`).paper.date).toBe("2025-03-14");
});

test.each([
  '[metadata.assay.baseline]\nlabel = "B"\ncommand = "true"',
  '[metadata.assay.reference]\nkind = "threshold"\nlabel = "R"\nn = 3',
  '[[metadata.assay.subtasks]]\nslug = "a"\nmetrics = [{ slug = "m", tolerance = 0 }]',
])("a nested key that older runners refuse keeps the task from them: %j", (toml) => {
  expect(read(toml).hasLaterKeys).toBe(true);
});

test.each([
  ['paper = { title = "P", date = "14/03/2025" }', "paper.date"],
  ['paper = { title = "P", date = "2025-02-30" }', "paper.date"],
  ['paper = { title = "P", date = 2025-02-30 }', "date"],
  ['paper = { title = "P", url = "javascript:alert(1)" }', "paper.url"],
  ["tolerance = 5", "a share from 0 to 1"],
  ['protected = ["../tests"]', "inside the workspace"],
  [
    'subtasks = [{ slug = "a", metrics = [{ slug = "m", plausible = { min = 2, max = 1 } }] }]',
    "above its max",
  ],
])("%s is refused", (line, message) => {
  expect(refusalFrom(() => read(`[metadata.assay]\n${line}`))).toContain(message);
});
