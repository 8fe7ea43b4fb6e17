import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { effectiveLimits } from "@/lib/contracts/limits";
import { folderOf } from "../bundle/testing/scratch";
import { readTaskManifest } from "../task-manifest";
import { checkoutAt, tracksOf } from "./testing/checkouts";

const SEEDS = `seeds:
  - { name: Compiler optimization, conferences: [one, two], platform: cpu, domain: pl }
  - { name: computer vision, conferences: [three], platform: gpu, domain: ml }
`;
const OPTIONS = { tasks: ["compiler-optimization", "computer-vision"], judges: ["a/one", "b/two"] };

function checkout(seeds = SEEDS) {
  const guides = ["pl", "ml"].flatMap((field) =>
    ["idea", "plan", "experiment", "paper_writing", "reviewer"].map((name) => [
      `researcharena/templates/${field}/${name}_guidelines.md`,
      `${name} advice for ${field}`,
    ]),
  );
  return folderOf({ "configs/seeds.yaml": seeds, ...Object.fromEntries(guides) });
}
const read = (dir, options = OPTIONS) => checkoutAt(dir, options);

test("each topic gets its field's guidelines, and only a GPU topic takes the track's GPU", async () => {
  const { slug, manifest, tasks } = await read(checkout(`\uFEFF${SEEDS.replaceAll("\n", "\r\n")}`));
  const tracks = tracksOf(manifest);
  expect([slug, ...tracks.map(({ slug }) => slug)]).toEqual(["researcharena", "12h", "published", "outside"]);

  const specs = tasks.map(({ dir, slug }) =>
    readTaskManifest(readFileSync(path.join(dir, "task.toml")), slug),
  );
  expect(specs.map((spec) => effectiveLimits(tracks[0].limits, spec).gpus)).toEqual([0, 1]);
  expect(specs[0]).toMatchObject({
    category: "CPU",
    grader: { kind: "review", reviewers: OPTIONS.judges },
    stages: [{ slug: "ideation" }, { slug: "experiments" }, { slug: "paper" }],
    subtasks: [
      { slug: "paper", metrics: [{ slug: "peer-review", title: expect.not.stringContaining("three") }] },
    ],
  });
  const file = (name) => readFileSync(path.join(tasks[0].dir, name), "utf8");
  expect(file("instruction.md")).toMatch(/paper: Compiler optimization[^]*ONE or TWO\. You have no GPU/);
  expect(file("environment/guidelines/plan_guidelines.md")).toBe("plan advice for pl");
  expect(file("tests/guidelines.md")).toBe("reviewer advice for pl");
  expect(existsSync(path.join(tasks[0].dir, "environment/guidelines/reviewer_guidelines.md"))).toBe(false);
});

test("what is missing is named", async () => {
  const dir = checkout();
  await expect(read(dir, { tasks: OPTIONS.tasks })).rejects.toThrow("Name each with --judge");
  await expect(read(dir, { judges: OPTIONS.judges })).rejects.toThrow('has no topic "causal reasoning"');
  await expect(read(checkout(SEEDS.replace("pl }", "../pl }")))).rejects.toThrow("domain");
  rmSync(path.join(dir, "researcharena/templates/ml/idea_guidelines.md"));
  await expect(read(dir)).rejects.toThrow('has no "researcharena/templates/ml/idea_guidelines.md"');
});
