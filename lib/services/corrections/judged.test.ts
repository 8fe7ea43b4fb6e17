import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { branch, leaf } from "@/runner/graders/rubric/testing/judge";
import { ok, refused } from "../testing/caller";
import { JUDGE_KEY, judgedBy } from "../testing/judges";
import { usePortal } from "../testing/portal";
import { correctionScene } from "./testing/scene";

const portal = usePortal();
const MODEL = "openai/judge";

const rubric = (...weights) => ({
  "task.toml": stringify({
    metadata: { assay: { grader: { kind: "rubric", model: MODEL, budget_usd: 3 } } },
  }),
  "instruction.md": "Replicate it.",
  "tests/paper.md": "A paper.",
  "tests/rubric.json": JSON.stringify(
    branch(
      "All",
      weights.map((weight, at) => ({ ...leaf(`Leaf ${at}`), weight })),
    ),
  ),
});

test("a regrade by a judge waits for consent and a key, and then the run shows and takes overrides on the new verdicts", async () => {
  const { maintainer, visitor } = portal;
  const tasks = { only: rubric(1, 1) };
  const scene = await correctionScene(portal, {
    normalization: "none",
    tasks,
    hello: { providers: ["openai"] },
  });
  const { lab: payer } = await judgedBy(portal, "bench", () => ({}));
  async function judge(request, grades, reward) {
    const blank = { kind: "leaf", problem: null, reason: "Seen.", evidence: [], files: [], judge: null };
    for (const [at, grade] of grades.entries())
      await ok(
        scene.runner.send("run.found", request, { finding: { ...blank, key: String(at + 1), grade } }),
      );
    await ok(scene.runner.send("run.graded", request, { results: { main: { reward } } }));
    await ok(scene.runner.finish(request));
  }
  const { run } = await scene.submit("first");
  const override = (path, grade) =>
    ok(maintainer.post(`/runs/${run}/rubric/leaves/${path}/overrides`, { grade, reason: "Read again." }));
  const request = await scene.begin();
  await scene.save(request);
  await judge(request, [1, 0], 0.5);
  await override(2, 1);

  const correction = await scene.propose(rubric(1, 1, 2));
  expect(correction).toMatchObject({
    status: "estimated",
    preview: {
      judgingUsd: { most: 3 },
      notices: [expect.stringMatching(/not passed the check/), expect.stringMatching(/overridden in 1 run/)],
    },
  });
  const key = `/labs/${payer}/secrets/OPENAI_API_KEY`;
  const start = () => maintainer.post(`/corrections/${correction.id}/regrade`);
  await ok(maintainer.delete(key));
  expect(await start()).toMatchObject(refused(400, /OPENAI_API_KEY/));
  await ok(maintainer.put(key, { value: JUDGE_KEY }));
  await ok(start());
  await judge(await scene.begin(), [1, 0, 0], 0.25);
  await scene.apply(correction);

  expect(await scene.board()).toEqual([["first", 1, 0.25]]);
  expect(await visitor.read(`/runs/${run}/rubric`)).toMatchObject({ score: 0.25, overridden: 0 });
  await override(3, 1);
  expect(await scene.board()).toEqual([["first", 1, 0.75]]);
  expect(await scene.board(1)).toEqual([["first", 1, 1]]);
});
