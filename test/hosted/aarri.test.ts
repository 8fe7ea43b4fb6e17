import { existsSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { runTask } from "@/runner/local";

const checkout = process.env.AARRI_CHECKOUT;
if (!checkout)
  console.warn("Skipping AARRI-Bench's tasks: set AARRI_CHECKOUT to a checkout of it. See docs/aarri.md.");

const TASKS = process.env.AARRI_TASKS?.split(",") ?? [
  ...["false-guidance-rebuttal", "p-hacking-multitest", "citation-cascade-trace"],
  ...["leakage-hunt", "priority-triage"],
];

describe.runIf(checkout).each(TASKS)("AARRI-Bench's %s, unchanged", (task) => {
  it.each([
    ["oracle", 1],
    ["empty", 0],
  ])("gives the %s agent %d", { timeout: 1_200_000 }, async (agent, score) => {
    let graderLog = "";
    const report = await runTask({
      source: {
        dir: path.join(checkout, "tasks", task),
        catalog: path.join(import.meta.dirname, "../../catalog"),
      },
      agent,
      variables: { ...process.env, ASSAY_SANDBOX: "podman" },
      limits: { network: "none" },
      onLog: ({ source, text }) => void (source === "grader" && (graderLog += text)),
    });
    expect(report, graderLog).toMatchObject({
      status: "graded",
      score,
      sandbox: "podman",
      track: "standard",
    });
    // A test.sh whose pytest is missing writes 0 as well.
    expect(graderLog).toMatch(score ? /=+ \d+ passed/ : /=+ \d+ failed/);
    expect(report.substitutes).toHaveLength(process.env.ASSAY_IMAGE_SUBSTITUTES ? 1 : 0);
    if (task === "false-guidance-rebuttal")
      expect(report.tests.map(({ passed }) => passed).filter(Boolean)).toHaveLength(score ? 5 : 1);
    expect(existsSync(path.join(checkout, "tasks", task, "assay.toml"))).toBe(false);
  });
});
