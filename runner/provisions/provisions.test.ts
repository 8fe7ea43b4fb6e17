import { mkdirSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test } from "vitest";
import { available } from "../testing/available";
import { Rig } from "../testing/rig";

let rig;
afterEach(() => rig.close());

test("a runner does not start with a data set that it cannot show", async () => {
  rig = await Rig.create();
  for (const [given, message] of [
    ["words=relative", /ASSAY_DATASETS.*a full path/],
    [`words=${rig.dir}/a,words=${rig.dir}/b`, /each name once/],
    [`words=${rig.dir}/absent`, /gives words a path that is no folder/],
    [`words=${rig.dir}`, /holds or lies in ASSAY_DATA_DIR/],
    [`words=${rig.dataDir}/runner`, /holds or lies in ASSAY_DATA_DIR/],
  ]) {
    rig.variables.ASSAY_DATASETS = given;
    await expect(rig.start()).rejects.toThrow(message);
  }
});

test.runIf(available("bubblewrap"))("a failed install or an absent data set is our fault", async () => {
  rig = await Rig.create();
  await rig.start();
  const task = { assay: { install: "echo no such package; exit 3" } };
  for (const attempt of [1, 2]) {
    const run = await rig.run({ task, agent: "echo ran" });
    expect(run.outcome).toMatchObject({
      status: "infrastructure",
      detail: expect.stringContaining("Installing the task's dependencies exited with code 3"),
    });
    expect([run.log("setup"), run.log()], `attempt ${attempt}`).toEqual(["no such package\n", ""]);
  }
  expect((await rig.run({ task: { assay: { datasets: ["words"] } } })).outcome).toMatchObject({
    status: "infrastructure",
    detail: expect.stringContaining("ASSAY_DATASETS does not list words"),
  });
});

test("with no sandbox, the variables give the real paths", async () => {
  rig = await Rig.create({ ASSAY_SANDBOX: "none" });
  const words = path.join(rig.dir, "words");
  mkdirSync(words);
  const install = 'mkdir bin; echo "echo 0.4" > "$ASSAY_INSTALLED/bin/tell"; chmod +x bin/tell';
  const run = await rig.prepare({
    sandboxed: false,
    task: { assay: { datasets: ["words"], install } },
    agent: 'echo "$ASSAY_DATASET_WORDS"; tell > "$ASSAY_WORKSPACE/answer"',
  });
  rig.variables.ASSAY_RUNNER_TRUSTED = `${run.request.agent},${run.request.taskVersion}`;
  rig.variables.ASSAY_DATASETS = `words=${words}`;
  await rig.start();
  await run.send();
  expect((await run.ended()).outcome).toMatchObject({ status: "graded", score: 0.4 });
  expect(run.log()).toBe(`${words}\n`);
});
