import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { benchmarkManifestSchema } from "@/lib/contracts/benchmark";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { readBaselineTable } from "@/lib/formats/baseline-table";
import { Blacklist } from "@/lib/formats/blacklist";
import { readCatalogFolder } from "@/lib/formats/catalog";
import { filesOf } from "@/lib/formats/catalog/testing/sample";
import { readCheckout } from "@/lib/formats/checkouts";
import { readBlockedSites } from "@/lib/formats/checkouts/blocked-sites";
import { readCtrf } from "@/lib/formats/ctrf";
import { readDockerfile } from "@/lib/formats/dockerfile";
import { readCopies } from "@/lib/formats/dockerfile-copies";
import { parseFields } from "@/lib/formats/fields";
import { mapReport, parseReport } from "@/lib/formats/report";
import { readReward } from "@/lib/formats/reward";
import { readRubric } from "@/lib/formats/rubric";
import { writeDetails } from "@/lib/formats/task-details";
import { readTask, readTaskManifest } from "@/lib/formats/task-manifest";
import { readToml } from "@/lib/formats/toml";
import { ownPath } from "@/lib/server/root";
import { CTRF, gradedTree, inFolder, one } from "./samples";

const AGENT = `name = "a"
command = "sh run.sh"
setup = "true"
model = "openai/m"
secrets = ["KEY"]
`;

const TASK = `version = "1.0"
[agent]
timeout_sec = 60
[verifier]
timeout_sec = 30
env = { A = "b" }
[environment]
memory = "2G"
cpus = 2
allow_internet = false
[metadata.assay]
title = "T"
protected = ["data/**"]
paper = { title = "P", url = "https://papers.test/1", date = "2025-03-14" }
[[metadata.assay.subtasks]]
slug = "s"
metrics = [{ slug = "m", baseline = 0.1, reference = 0.5, direction = "higher", cap = 2 }]
`;
const spec = readTaskManifest(Buffer.from(TASK), "probe");

const DOCKERFILE = `ARG V=3.10
FROM --platform=linux/amd64 python:\${V}-slim AS tools
ENV DATA=/work/data \\
    SAID="two words" PATH=/work/bin:$PATH
WORKDIR /work
COPY --chmod=755 a b* \${DATA:-x}/
COPY ["with space", "named"]
ENTRYPOINT []
`;
const BUILT = "FROM a AS b\nRUN <<END\nls\nEND\nFROM b\nCOPY --from=c:1 /a /a\nONBUILD RUN true\n";

const BY_METRIC =
  "Sub-task\tMetric\tBaseline\tHuman\tPrimary\ns\tm\t71.5\t80\tyes\nNew\tLoss ↓\t1,234.5\t2\t\n";
const MARKDOWN =
  "| Task | Metric | Baseline | Reference |\n|:--|---|--:|--:|\n| `s` | m | 71.5 ± 0.3 | **80** |\n";
const BY_METHOD = "Method,s,New\nBaseline,1,2\nReference,3,4\n";
const pasted = one((bytes) => readBaselineTable(String(bytes), spec.subtasks));

const MAPPING = {
  values: { s: { m: { path: "$..runs[?@.n == 'a'].v", combine: "mean" } } },
  no_result: ["--"],
};
const BLOCKED =
  "urls:\n  - github.com/lab/method\n  - https://a.test/1\npatterns:\n  - '*b.example.org*1*'\n";

const bundleOf = (files) => ({ readFile: async (name) => files[name] ?? null });
const taskOf = (files) => readTask(bundleOf(files), "probe");
const SCRIPTED = { "instruction.md": "Do it.", "tests/test.sh": "#!/bin/sh\npip install pytest\n" };

async function retitle(files) {
  const whole = { ...SCRIPTED, ...files };
  const bundle = { readFile: async (name) => (whole[name] ? Buffer.from(whole[name]) : null) };
  const { spec } = await readTask(bundle, "probe");
  return writeDetails(bundle, spec, { ...spec, title: "Another" });
}

/** An example's first task, but for the files that only its programs read. */
function example(name) {
  const tasks = ownPath("examples", "benchmarks", name, "tasks");
  const dir = path.join(tasks, readdirSync(tasks)[0]);
  const names = readdirSync(dir, { recursive: true }).filter((file) =>
    /\.toml$|(instruction|paper)\.md$|test\.sh$|rubric\.json$|Dockerfile$/.test(file),
  );
  return Object.fromEntries(names.sort().map((file) => [file, readFileSync(path.join(dir, file))]));
}

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

/** `around` are files that it needs, and that no reader parses. */
const checkout =
  (options, around = {}) =>
  (files) =>
    inFolder(async (root) => {
      const places = {
        dir: path.join(root, "bench"),
        scratch: path.join(root, "scratch"),
        catalog: ownPath("catalog"),
      };
      const { manifest } = await readCheckout(places, options);
      return parseFields(
        benchmarkManifestSchema,
        readToml(Buffer.from(manifest), "benchmark.toml"),
        "benchmark.toml",
      );
    })({ scratch: null, ...under("bench", { ...around, ...files }) });

const HARBOR = under("one", {
  ...SCRIPTED,
  "task.toml": TASK.split("[metadata")[0],
  "environment/Dockerfile": BUILT,
});
const OWN = {
  "benchmark.toml": readFileSync(ownPath("examples", "benchmarks", "rubric", "benchmark.toml")),
  ...under("tasks/one", example("rubric")),
};
const PAPERBENCH = under("data/papers/bam", {
  ...{ "paper.md": "A paper.", "addendum.md": "More.", "rubric.json": gradedTree },
  ...{
    "blacklist.txt": "https://github.com/them/code\n# Theirs\n",
    "config.yaml": 'id: x\ntitle: "On: things"\n',
  },
});
const SEEDS = "seeds:\n  - { name: computer vision, conferences: [one], platform: gpu, domain: ml }\n";
const GUIDES = Object.fromEntries(
  ["idea", "plan", "experiment", "paper_writing", "reviewer"].map((name) => [
    `researcharena/templates/ml/${name}_guidelines.md`,
    "Advice.",
  ]),
);
const SERIES = "time-series-explanation";
const GYM = under(`tasks/test/${SERIES}`, {
  ...{ "task_description.md": "## Goal\nDo well.\n", "blocked_urls.yaml": BLOCKED },
  ...{
    "idea_hint.txt": "Try it.",
    "grading/grade.py": "",
    "requirements.txt": "six\n",
    "grading/grade.sh": "#!/bin/bash\ntrue\n",
  },
});

export const TASK_READERS = [
  ["agent.toml", { "agent.toml": AGENT }, one(readAgentManifest), 150],
  ["task.toml", { "task.toml": TASK }, one((bytes) => readTaskManifest(bytes, "probe")), 200],
  ["a task.toml that a form rewrites", { "task.toml": TASK }, retitle, 50],
  ...["container", "report", "review", "rubric"].map((name) => [`a ${name} task`, example(name), taskOf, 50]),
  [
    "reward.json",
    { "reward.json": '{"s.m": 0.5, "other": 1}' },
    one((json) => readReward({ json }, spec)),
    150,
  ],
  ["reward.txt", { "reward.txt": "0.75\n" }, one((txt) => readReward({ txt }, spec)), 100],
  ["ctrf.json", { "ctrf.json": CTRF }, one(readCtrf), 100],
  [
    "report.json",
    { "report.json": { all: { runs: [1, "--"].map((v) => ({ n: "a", v })) } } },
    one((bytes) => mapReport(parseReport(bytes), MAPPING)),
    100,
  ],
  ["rubric.json", { "rubric.json": gradedTree }, one(readRubric), 100],
  [
    "a Dockerfile that copies",
    { Dockerfile: DOCKERFILE },
    one((bytes) => readCopies(readDockerfile(bytes))),
    100,
  ],
  ["a Dockerfile that builds", { Dockerfile: BUILT }, one((bytes) => readCopies(readDockerfile(bytes))), 50],
  ["pasted baselines", { table: BY_METRIC }, pasted, 50],
  ["pasted baselines in Markdown", { table: MARKDOWN }, pasted, 50],
  ["pasted baselines by method", { table: BY_METHOD }, pasted, 50],
  [
    "blocked sites",
    { "blocked.yaml": BLOCKED },
    one((...file) => new Blacklist(readBlockedSites(...file))),
    50,
  ],
  [
    "a catalog's folder",
    filesOf(),
    (files) => readCatalogFolder({ path: "catalog/sample", files: new Map(Object.entries(files)) }),
    50,
  ],
  ["a benchmark's folder", OWN, checkout({ judges: ["a/one"] }), 8],
  ["a Harbor checkout", HARBOR, checkout({}), 8],
  ["a PaperBench checkout", PAPERBENCH, checkout({ judges: ["a/one"], tasks: ["bam"] }), 8],
  [
    "a ResearchArena checkout",
    { "configs/seeds.yaml": SEEDS },
    checkout({ judges: ["a/one"], tasks: ["computer-vision"] }, GUIDES),
    8,
  ],
  ["a ResearchGym checkout", GYM, checkout({ tasks: [SERIES] }, { "run_agent.py": "" }), 8],
];
