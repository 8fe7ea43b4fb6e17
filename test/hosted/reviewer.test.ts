import { cpSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { OVERALL_SCORES } from "@/lib/contracts/graders/review";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { ownPath } from "@/lib/server/root";
import { runTask } from "@/runner/local";

const { LLM_MODEL: model, ASSAY_UPSTREAMS } = process.env;

test.skipIf(!model)(
  "a real model, which LLM_MODEL and ASSAY_UPSTREAMS must name, gives a whole review or no score",
  { timeout: 3_600_000 },
  async () => {
    const dir = tempDir();
    cpSync(ownPath("examples/benchmarks/review"), dir, { recursive: true });
    const manifest = path.join(dir, "tasks/stale-choices/task.toml");
    // A server on a CPU answers one slow question at a time.
    writeFileSync(manifest, readFileSync(manifest, "utf8").replace("steps = 4", "steps = 1\nparallel = 1"));
    const report = await runTask({
      source: {
        dir,
        benchmark: "review",
        task: "stale-choices",
        catalog: ownPath("catalog"),
        judges: [model],
        manuscriptReviewer: model,
      },
      agent: "oracle",
      seed: 1,
      out: process.env.ASSAY_TEST_OUT,
      variables: { ASSAY_SANDBOX: "bubblewrap", ASSAY_UPSTREAMS },
      onLog: ({ text }) => process.stdout.write(text),
    });
    console.log(report);
    if (report.status === "graded") {
      expect(OVERALL_SCORES).toContain(report.score);
      expect(Object.keys(report.measures)).toHaveLength(10);
    } else {
      // A model that was never reached would show nothing.
      expect(report).toMatchObject({
        score: null,
        detail: expect.stringMatching(/^Grading incomplete.*\(malformed\)/),
      });
    }
  },
);
