import { existsSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { MAX_MOMENTS, mostCrowded } from "../attempt/moments";
import { available } from "../testing/available";
import { COPY_ANSWER } from "../testing/bundles";
import { Rig } from "../testing/rig";
import { WAIT } from "../testing/run";
import { until } from "../testing/waiting";

test("the checkpoints kept of a day stay spread over all of it", () => {
  const kept = [];
  for (let minute = 15; minute <= 24 * 60; minute += 15) {
    kept.push(minute);
    if (kept.length > MAX_MOMENTS) kept.splice(mostCrowded(kept), 1);
  }
  expect(kept).toHaveLength(MAX_MOMENTS);
  expect(kept.at(-1)).toBe(24 * 60);
  expect(Math.max(...kept.map((minute, at) => minute - (kept[at - 1] ?? 0)))).toBeLessThanOrEqual(4 * 60);
});

function momentsOf(run) {
  const dir = run.kept("moments");
  return existsSync(dir) ? readdirSync(dir) : [];
}

describe.runIf(available("bubblewrap"))("grade_checkpoints", () => {
  test.each([
    ["an agent that cannot resume", {}],
    ["an agent that can", { resume: "true" }],
  ])("grades each state of %s once it has ended, and counts only the last", async (_, manifest) => {
    const rig = await Rig.create({ ASSAY_GPUS: "none", ASSAY_CHECKPOINT_SEC: "1" });
    onTestFinished(() => rig.close());
    await rig.start();
    const run = await rig.submit({
      agent: `echo broken > /app/answer; ${WAIT}; echo 0.4 > /app/answer`,
      task: { assay: { grade_checkpoints: true } },
      manifest,
    });
    await run.said("waiting");
    const moments = () => momentsOf(run);
    const states = () => new Set(moments().map((name) => name.split("-")[1]));
    const twoMore = async () => {
      const before = new Set(moments());
      await until(() => moments().filter((name) => !before.has(name)).length >= 2);
    };
    await twoMore();
    const before = states().size;
    // In place, as a checkpoint of the emptied file would count as the new state.
    writeFileSync(path.join(run.workspace, "answer"), "0.9000\n", { flag: "r+" });
    await until(() => states().size > before);
    expect(run.log("grader")).toBe("");
    run.release();
    await run.ended();

    expect(run.outcome).toMatchObject({ status: "graded", score: 0.4 });
    const found = run.all("found").map(({ finding }) => finding);
    const values = found.map(({ results }) => results?.main.reward ?? null);
    expect(values).toContain(null);
    expect(values.indexOf(0.9)).toBeGreaterThan(values.lastIndexOf(null));
    expect(run.log("grader").match(/Grading the checkpoint/g).length).toBeLessThan(found.length);
    expect(run.label("checkpoint") !== undefined).toBe("resume" in manifest);
  });

  test("a runner that is stopped meanwhile still gives the run's own grade", async () => {
    const rig = await Rig.create({ ASSAY_GPUS: "none", ASSAY_CHECKPOINT_SEC: "1" });
    onTestFinished(() => rig.close());
    await rig.start();
    const run = await rig.submit({
      agent: `${WAIT}; echo 0.4 > /app/answer`,
      task: {
        assay: { grade_checkpoints: true },
        grader: `[ -e go ] || { echo stuck; sleep 600; }; ${COPY_ANSWER}`,
      },
    });
    await run.said("waiting");
    await until(() => momentsOf(run).length > 0);
    run.release();
    await run.said("stuck", "grader");
    await rig.stop();
    expect(run.outcome).toMatchObject({ status: "graded", score: 0.4 });
    expect(run.all("found")).toEqual([]);
  });
});
