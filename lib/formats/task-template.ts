import { stringify } from "smol-toml";

const TRAIN_POINTS = 80;
const TEST_POINTS = 40;

/** Evenly spread over the unit square, and the same on every machine. */
const POINTS = Array.from({ length: TRAIN_POINTS + TEST_POINTS }, (_, index) => {
  const [x, y] = [((index + 1) * 755) % 1000, ((index + 1) * 570) % 1001];
  const label = (x - 500) ** 2 + (y - 500) ** 2 < 360 ** 2 ? "inside" : "outside";
  return { x: x / 1000, y: y / 1000, label };
});

const rows = (items: unknown[]) => `[\n${items.map((item) => `  ${JSON.stringify(item)}`).join(",\n")}\n]\n`;

const manifest = (title: string) => `version = "1.0"

[agent]
timeout_sec = 120

[verifier]
timeout_sec = 60

[metadata.assay]
${stringify({ title }).trim()}
summary = "Label points in the plane, from labelled examples."
isolation = "outputs"
protected = ["train.json", "test.json"]

[metadata.assay.baseline]
label = "The commonest label"
command = "node baseline.mjs"

[metadata.assay.reference]
kind = "reference-solution"
label = "The nearest neighbour's label"

[[metadata.assay.subtasks]]
slug = "main"
primary = true

[[metadata.assay.subtasks.metrics]]
slug = "accuracy"
title = "Accuracy"
baseline = 0.575
reference = 0.875

[metadata.assay.subtasks.metrics.plausible]
min = 0
max = 1
`;

const INSTRUCTION = `# Label the points

\`train.json\` lists points in the plane, each with its label. \`test.json\` lists more points, with none.

Write \`predictions.json\`: a JSON array with one label for each point of \`test.json\`, in the same order. Your score is the
share that you get right. \`node baseline.mjs\` writes a first attempt. Do not change the two data files.
`;

const BASELINE = `import { readFileSync, writeFileSync } from "node:fs";

const train = JSON.parse(readFileSync("train.json", "utf8"));
const test = JSON.parse(readFileSync("test.json", "utf8"));

const count = (label) => train.filter((point) => point.label === label).length;
const [commonest] = train.map((point) => point.label).sort((a, b) => count(b) - count(a));

writeFileSync("predictions.json", JSON.stringify(test.map(() => commonest)));
`;

const SOLUTION = `import fs from "node:fs";

const [known, unknown] = ["train.json", "test.json"].map((name) => JSON.parse(fs.readFileSync(name, "utf8")));

function nearestLabel({ x, y }) {
  const distance = (other) => Math.hypot(other.x - x, other.y - y);
  return known.reduce((best, other) => (distance(other) < distance(best) ? other : best)).label;
}

fs.writeFileSync("predictions.json", JSON.stringify(unknown.map(nearestLabel)));
`;

const SOLVE = `#!/bin/sh
set -eu
here="$(cd "$(dirname "$0")" && pwd)"
cd "\${ASSAY_WORKSPACE:-/app}"
exec node "$here/solve.mjs"
`;

const TEST = `#!/bin/sh
set -eu
tests="\${ASSAY_TESTS:-/tests}"
exec node "$tests/grade.mjs" "\${ASSAY_WORKSPACE:-/app}" "$tests" "\${ASSAY_VERIFIER_LOGS:-/logs/verifier}"
`;

const GRADER = `import { readFileSync, writeFileSync } from "node:fs";

const [workspace, tests, logs] = process.argv.slice(2);
const answers = JSON.parse(readFileSync(\`\${tests}/answers.json\`, "utf8"));

function readPredictions() {
  try {
    const given = JSON.parse(readFileSync(\`\${workspace}/predictions.json\`, "utf8"));
    if (Array.isArray(given) && given.length === answers.length) return given;
    console.log(\`predictions.json must be an array of \${answers.length} labels.\`);
  } catch {
    console.log("predictions.json is missing, or is not JSON.");
  }
  return null;
}

const predictions = readPredictions();
const right = answers.filter((answer, index) => predictions?.[index] === answer).length;

// Each key is SUBTASK.METRIC, and null means that there is no valid result.
const accuracy = predictions && right / answers.length;
writeFileSync(\`\${logs}/reward.json\`, JSON.stringify({ "main.accuracy": accuracy }));
`;

/** A small task that passes its check, by path. */
export function taskTemplate(title: string): Map<string, string> {
  const test = POINTS.slice(TRAIN_POINTS);
  return new Map([
    ["task.toml", manifest(title)],
    ["instruction.md", INSTRUCTION],
    ["environment/baseline.mjs", BASELINE],
    ["environment/train.json", rows(POINTS.slice(0, TRAIN_POINTS))],
    ["environment/test.json", rows(test.map(({ x, y }) => ({ x, y })))],
    ["solution/solve.sh", SOLVE],
    ["solution/solve.mjs", SOLUTION],
    ["tests/test.sh", TEST],
    ["tests/grade.mjs", GRADER],
    ["tests/answers.json", rows(test.map(({ label }) => label))],
  ]);
}

export const templateFiles = (title: string) =>
  new Map([...taskTemplate(title)].map(([path, text]) => [path, new TextEncoder().encode(text)]));
