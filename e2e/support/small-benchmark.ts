import { rmSync } from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { assay, scratchFolder } from "../../test/support/portal";
import { writeFiles } from "./files";

const manifestOf = (slug) => `name = "${slug[0].toUpperCase()}${slug.slice(1)}"
summary = "Small tasks."
normalization = "ratio"
default_stat = "mean"
runs_per_task = 1

[[tracks]]
slug = "small"
name = "Small"
time_sec = 120
cpus = 1
memory_mb = 1024
disk_mb = 64
`;

/** Its value is the number that the agent leaves in `answer`. */
export const NUMBER_TASK = {
  "task.toml":
    '[metadata.assay]\ntitle = "A number"\nisolation = "outputs"\n\n[[metadata.assay.subtasks]]\nslug = "main"\nprimary = true\nmetrics = [{ slug = "value", baseline = 0.5, reference = 1 }]\n',
  "instruction.md": "Write a number to `answer`.",
  "environment/answer": "0.5",
  "tests/test.sh": 'cat "$ASSAY_WORKSPACE/answer" > "$ASSAY_VERIFIER_LOGS/reward.txt"',
};

/** A benchmark with one task and one run of it for each entry. */
export async function pushSmallBenchmark({ url, adminToken }, slug) {
  const scratch = scratchFolder();
  const dir = path.join(scratch, slug);
  writeFiles(dir, { "benchmark.toml": manifestOf(slug) });
  writeFiles(path.join(dir, "tasks", "number"), NUMBER_TASK);
  const pushed = await assay(["benchmark", "push", dir], {
    env: { ASSAY_URL: url, ASSAY_TOKEN: adminToken },
  });
  rmSync(scratch, { recursive: true });
  expect(pushed.status, pushed.stderr).toBe(0);
}
