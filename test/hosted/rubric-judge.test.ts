import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { SAMPLE_TASK } from "@/runner/graders/rubric/testing/judge";
import { runTask } from "@/runner/local";

const model = process.env.LLM_MODEL;

test(
  "a real model judges the sample's solution, and only its answers become grades",
  { timeout: 3_600_000 },
  async ({ skip }) => {
    skip(!model, "Set LLM_MODEL to provider/model, and ASSAY_UPSTREAMS to its address.");
    const out = tempDir();
    const source = { dir: SAMPLE_TASK, catalog: ownPath("catalog"), judges: [model] };
    const report = await runTask({ source, agent: "oracle", out });
    const leaves = JSON.parse(readFileSync(`${out}/findings.json`, "utf8")).filter(
      ({ kind }) => kind === "leaf",
    );
    console.log(JSON.stringify({ report, leaves }, null, 2));

    expect(leaves.map(({ judge }) => judge.model)).toEqual(Array(7).fill(model));
    // How well it judges is not tested, but a model that never answers shows nothing.
    const graded = leaves.filter(({ grade }) => grade !== null);
    expect(graded.length).toBeGreaterThan(0);
    expect(report).toMatchObject(
      graded.length === 7
        ? { status: "graded", score: expect.any(Number), judges: [{ model }] }
        : { status: "infrastructure", score: null, detail: expect.stringContaining("Grading incomplete") },
    );
  },
);
