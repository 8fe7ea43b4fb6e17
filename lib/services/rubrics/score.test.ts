import { expect, test } from "vitest";
import { ok, refused } from "../testing/caller";
import { usePortal } from "../testing/portal";

const portal = usePortal();

test("anyone may have a rubric scored, within a limit of size", async () => {
  const { post } = portal.visitor;
  const sub_tasks = [
    { weight: 1, score: 1, task_category: "Code Development" },
    { weight: 3, score: 0, task_category: "Result Analysis", explanation: "x".repeat(1e6) },
  ];
  expect(await ok(post("/rubrics/score", { sub_tasks }))).toMatchObject({ score: 0.25, codeDev: false });
  expect(await ok(post("/rubrics/score?codeDev=true", { sub_tasks }))).toMatchObject({
    score: 1,
    codeDev: true,
  });
  expect(await post("/rubrics/score?code-dev=true", { sub_tasks })).toMatchObject(refused(400, /code-dev/));
  expect(await post("/rubrics/score", { sub_tasks: [{ weight: 1 }] })).toMatchObject(
    refused(400, /not been graded/),
  );
  expect(await post("/rubrics/score", { sub_tasks, notes: "x".repeat(4e6) })).toMatchObject(refused(413));
});
