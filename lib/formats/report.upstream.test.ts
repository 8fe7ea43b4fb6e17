import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import mappings from "@/catalog/researchgym/hosting/reports.json";
import { mapReport, parseReport } from "./report";
import { sharedPath } from "./testing/shared";

// The samples are the real graders' output on made-up logs.
test.each([
  ["cl", "continual-learning", { "cifar100-n10.acc": 51, "cifar100-n10.aaa": 61 }],
  ["mdt", "materials-tokenization", {}],
  [
    "cmr",
    "cross-modal-retrieval",
    {
      "reid-clip.cuhk2icfg-t2ir-1": 20,
      "reid-clip.icfg2cuhk-t2ir-1": 20,
      "reid-clip.avg": 20,
      "reid-clip.i2tr-1-both": 10,
    },
  ],
  [
    "tim",
    "time-series-explanation",
    {
      "pam.cpd-average": expect.closeTo(0.12, 12),
      "pam.cpd-zero": expect.closeTo(0.22, 12),
      "state.cpd": 0.1,
      "state.aup": 0.5,
      "state.aur": 0.25,
    },
  ],
  [
    "irb",
    "improving-replay-buffers",
    { "dmc-state-cheetah-run.average-return": 111, "gym-hopper-v2.average-return": 1100 },
  ],
])("the output of ResearchGym's %s grader gives its results, and no others", (name, task, expected) => {
  const report = parseReport(readFileSync(sharedPath("upstream/researchgym", `${name}.grader-output.json`)));
  const found = Object.entries(mapReport(report, mappings[task])).flatMap(([subtask, metrics]) =>
    Object.entries(metrics).map(([metric, value]) => [`${subtask}.${metric}`, value]),
  );
  expect(Object.fromEntries(found.filter(([, value]) => value !== null))).toEqual(expected);
});
