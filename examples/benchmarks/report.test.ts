import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { ok } from "@/lib/services/testing/caller";
import { agentFiles } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { pushSample } from "@/lib/services/testing/push";
import { realRunner } from "@/lib/services/testing/real-runner";
import { until } from "@/lib/services/testing/until";
import { available } from "@/runner/testing/available";
import { WAIT } from "@/runner/testing/run";

const portal = usePortal();
const own = (name) => readFileSync(path.join(import.meta.dirname, "report/tasks/short-tours", name), "utf8");
const HINT = own("hint.md").trim();

test.runIf(available("bubblewrap"))("a report goes from a submission to the board", async () => {
  await pushSample(portal, "report");
  const { dataDir } = await realRunner(portal, { ASSAY_CHECKPOINT_SEC: "1" });
  const lab = await portal.lab("a");
  async function evaluate(name, track, script, meanwhile) {
    const archive = tarGz({
      ...agentFiles(name, `cat "$ASSAY_INSTRUCTION"; grep -rh reversing /app /opt/task; ${script}`),
      "solve.sh": own("solution/solve.sh"),
      "uncross.mjs": own("solution/uncross.mjs"),
    });
    const { id } = await ok(lab.submit(archive, { benchmark: "report", track }));
    await meanwhile?.();
    const { runs } = await until(async () => {
      const submission = await lab.read(`/submissions/${id}`);
      return submission.status === "finished" && submission;
    });
    const { chunks } = await lab.read(`/runs/${runs[0].id}/logs`);
    return { ...runs[0], log: chunks.map(({ text }) => text).join("") };
  }

  // It solves the task only once a checkpoint has been kept of its empty start.
  const solved = await evaluate("solved", "hint", `${WAIT}; sh solve.sh`, async () => {
    const attempts = path.join(dataDir, "runner/attempts");
    const hasMoment = (name) =>
      existsSync(path.join(attempts, name, "moments")) &&
      readdirSync(path.join(attempts, name, "moments")).length > 0;
    const attempt = await until(() => existsSync(attempts) && readdirSync(attempts).find(hasMoment));
    writeFileSync(path.join(attempts, attempt, "workspace/go"), "");
  });
  expect(solved).toMatchObject({ status: "graded", score: 1 });
  const { overTime } = (await lab.read(`/runs/${solved.id}`)).grading;
  expect(overTime).toMatchObject({
    baseline: expect.closeTo((8497 / 9671 + 5231 / 5608) / 2, 9),
    reference: 1,
  });
  expect(overTime.checkpoints[0]).toEqual({ usedSec: expect.any(Number), score: null, completion: null });
  expect(solved.log).toContain(`## Hint\n\n${HINT}`);

  const half = await evaluate("half", "plain", "cd /app; node baseline.mjs; echo '[0, 1]' > clustered.json");
  expect(half.log).toContain("# Short tours");
  expect(half.log).not.toContain(HINT);
  expect(half.log).toContain("installed for an earlier run");
  expect(half.log).toContain('report.json gives no result for "clustered.length"');

  const idle = await evaluate("idle", "plain", "true");
  expect(idle).toMatchObject({ status: "failed", score: null });

  const { entries } = await portal.visitor.read("/benchmarks/report/leaderboard");
  expect(entries.map(({ score, completion }) => [score, completion])).toEqual([
    [1, 1],
    [expect.closeTo(8497 / 9671 / 2, 9), 0.5],
    [0, 0],
  ]);
});
