import { expect, test } from "vitest";
import { auditLog } from "@/lib/db";
import { link } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { entry, table } from "../imports/testing/results";
import { ok, refused } from "../testing/caller";
import { taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { correctionScene, foretold, withGrader } from "./testing/scene";

const portal = usePortal();
const against = (reference) => taskFiles({ metric: { reference } });

test("a rescore needs no runner, and keeps the grade of an earlier regrade", async () => {
  const scene = await correctionScene(portal);
  const { run } = await scene.enter("first", 0.8);
  const regrade = await scene.propose(withGrader("mended"));
  await scene.answer({ first: 0.6 });
  await scene.apply(regrade);

  const rescore = await scene.propose(withGrader("mended", against(2)));
  expect(rescore).toMatchObject({
    status: "ready",
    changes: [{ kind: "rescore" }],
    preview: { runs: { rescored: 1 } },
  });
  await ok(scene.applying(rescore));
  expect(await scene.board()).toEqual([["first", 1, 0.3]]);

  const rules = await ok(scene.proposing({}, { rules: { normalization: "gap", floor: -1 } }));
  expect(rules.preview.runs.rescored).toBe(1);
  await ok(scene.applying(rules));
  expect(await scene.board()).toEqual(foretold(rules));
  const { grades } = await portal.visitor.read(`/runs/${run}`);
  expect(grades.map(({ score }) => score)).toEqual([0.8, 0.6, 0.3, expect.closeTo(0.1 / 1.5)]);
  expect(scene.runner.ofType("run.requested")).toHaveLength(2);
  const acts = (await portal.ctx.db.select().from(auditLog)).filter(({ subject }) => subject === rescore.id);
  expect(acts).toMatchObject([
    { action: "correction.proposed" },
    { action: "correction.applied", detail: { benchmark: "bench", edition: 3, note: "Mended." } },
  ]);
});

test("corrections of different tasks follow one another, and one of the same task is outdated", async () => {
  const scene = await correctionScene(portal, { tasks: { only: taskFiles(), other: taskFiles() } });
  await scene.enter("first", 0.8);
  const halving = await scene.propose(against(2));
  expect((await scene.propose(against(2))).id).toBe(halving.id);
  const rival = await scene.propose(against(4));
  const retiring = await ok(scene.proposing({}, { retire: ["other"] }));
  const emptying = await ok(scene.proposing({}, { retire: ["only"] }));
  const adding = await ok(scene.proposing({ third: taskFiles() }));

  await ok(scene.applying(retiring));
  expect(await scene.read(emptying)).toMatchObject({
    status: "outdated",
    obstacle: expect.stringMatching(/no tasks/),
  });
  expect(await scene.applying(halving)).toMatchObject(refused(409, /changed since that preview/));
  await scene.apply(halving);
  expect(await scene.board()).toEqual([["first", 1, 0.4]]);
  expect(await scene.applying(rival)).toMatchObject(refused(409, /Edition 3 has changed "only"/));

  expect((await scene.read(adding)).preview.notices.join()).toMatch(/no runs on "third" is unranked/);
  await scene.apply(adding);
  expect(await scene.board()).toEqual([["first", null, null]]);
  expect((await portal.visitor.read("/benchmarks/bench")).tasks.map(({ slug }) => slug)).toEqual([
    "only",
    "third",
  ]);
  const open = await portal.maintainer.read("/corrections?state=open&benchmark=bench");
  expect(open.items.map(({ id }) => id)).toEqual([emptying.id, rival.id]);
});

test("a file that is read through a link has the link's remedy", async () => {
  const scene = await correctionScene(portal);
  const { "task.toml": manifest, "tests/test.sh": grader } = taskFiles();
  const linked = (change) => [
    ...Object.entries({
      ...{ "task.toml": manifest, "tests/test.sh": grader, "README.md": "Do it." },
      ...{ "solution/start/answer": "", "solution/solve.sh": "", ...change },
    }).map(([name, content]) => ({ name, content })),
    link("instruction.md", "solution/../README.md"),
    link("environment", "solution/start"),
  ];
  await scene.apply(await scene.propose(linked()));
  for (const [changed, kind, named] of [
    ["README.md", "rerun", "instruction.md"],
    ["solution/start/answer", "rerun", "environment/answer"],
    ["solution/solve.sh", "rescore", "solution/solve.sh"],
  ]) {
    const [change] = (await scene.propose(linked({ [changed]: "Other." }))).changes;
    expect([change.kind, change.reasons[0]]).toEqual([kind, expect.stringContaining(named)]);
  }
});

test("imported runs keep their raw values, and an old edition has only those that it had", async () => {
  const scene = await correctionScene(portal, { tasks: { only: taskFiles(), other: taskFiles() } });
  const load = (name, runs) =>
    ok(scene.lab.post("/imports", { benchmark: "bench", results: table(entry(name, runs)) }));
  await load("early", { only: [0.8], other: [0.4] });
  const correction = await scene.propose(withGrader("new", against(2)), { retire: ["other"] });
  expect(correction.preview.runs).toMatchObject({ rescored: 1, regraded: 0, dropped: 1 });
  expect(correction.preview.notices.join()).toMatch(/from elsewhere cannot be regraded.*1 entry/);
  await ok(scene.applying(correction));
  expect(await scene.board()).toEqual([["early", 1, 0.4]]);
  portal.pass(1);
  await load("late", { only: [1] });
  expect(await scene.board(1)).toEqual([["early", 1, expect.closeTo(0.6)]]);
});

test("a proposal that cannot be followed names the cause and stores nothing", async () => {
  const scene = await correctionScene(portal);
  const [{ version: hash }] = (await portal.visitor.read("/benchmarks/bench")).tasks;
  const before = await portal.stored(["task_uploads"]);
  for (const [tasks, rest, status, cause] of [
    [{}, {}, 409, /nothing to correct/],
    [{}, { tasks: [{ slug: "only", hash }] }, 409, /nothing to correct/],
    [{}, { tasks: [{ slug: "only", hash: sha256("") }] }, 409, /lacks the files of "only"/],
    [{}, { retire: ["nope"] }, 400, /no task "nope"/],
    [{}, { retire: ["only"] }, 400, /no tasks/],
    [{}, { rules: { normalization: "gap", floor: null } }, 400, /floor/],
    [{ only: against(2) }, { retire: ["only"] }, 400, /listed twice/],
    [{ only: against(-1) }, {}, 400, /reference/],
    [{ only: against(2) }, { raise: { nope: "rerun" } }, 400, /replaces no task "nope"/],
    [{ only: withGrader("new") }, { raise: { only: "rescore" } }, 400, /needs a regrade.*test\.sh/],
  ])
    expect(await scene.proposing(tasks, rest), String(cause)).toMatchObject(refused(status, cause));
  expect({ ...(await portal.stored(["task_uploads"])), files: [] }).toEqual({ ...before, files: [] });
});
