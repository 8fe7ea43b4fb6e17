import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { passCheck } from "../checks/testing/scripted";
import { ok } from "../testing/caller";
import { addBenchmark, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { untilBlocked } from "../testing/until";
import { getCuratedDraft, getCuratedTask } from "./curation";
import { getTaskHistory } from "./get";

const portal = usePortal();

test("a task's history has each stretch of editions, and nothing of its drafts", async () => {
  const pin = (tasks) => addBenchmark(portal.ctx, { slug: "told", tasks });
  const history = (task) => getTaskHistory(portal.ctx, "told", task);
  const other = (instruction) => taskFiles({ instruction });
  const dated = taskFiles({ assay: { license: "MIT", paper: { title: "A paper", date: "2024-05-06" } } });

  await pin({ other: other("One.") });
  const [first] = await pin({ late: taskFiles(), other: other("One.") });
  await pin({ late: taskFiles(), other: other("Two.") });
  const [second] = await pin({ late: dated, other: other("Two.") });
  const { id } = await ok(portal.maintainer.post("/benchmarks/told/tasks/late/checks", {}));
  await passCheck(portal.ctx, id);
  await pin({ other: other("Two.") });

  for (const body of [
    { task: "late", from: "published", details: { title: "Secret" } },
    { task: "unseen" },
  ]) {
    const draft = await ok(portal.maintainer.post("/task-drafts", { benchmark: "told", ...body }));
    await ok(portal.maintainer.post(`/task-drafts/${draft.id}/check`, { hash: draft.hash }));
  }

  const late = await history("late");
  expect(late).toMatchObject({
    retired: true,
    last: { version: second, title: "late", license: "MIT", paper: { date: "2024-05-06" } },
    periods: [
      { version: null, firstEdition: 5, lastEdition: null, check: null },
      { version: second, firstEdition: 4, lastEdition: 4, check: { state: "passed" } },
      { version: first, firstEdition: 2, lastEdition: 3, check: null },
    ],
  });
  expect(Object.keys(late.periods[1].check.items[0])).toEqual(["name", "title", "outcome"]);
  expect((await history("other")).retired).toBe(false);
  await expect(history("unseen")).rejects.toMatchObject({ code: "not-found" });
});

test("a check that ends while a maintainer's page is read is of one moment all over that page", async () => {
  const { ctx } = portal;
  const maintainer = { kind: "user", userId: randomUUID(), maintainer: true, tokenLabId: null };
  await addBenchmark(ctx);
  const { id } = await ok(portal.maintainer.post("/benchmarks/bench/tasks/only/checks", {}));
  const states = async () => {
    const { history, check } = await getCuratedTask(ctx, maintainer, "bench", "only");
    return [history.periods[0].check.state, check.state];
  };

  if (portal.databaseUrl) {
    let reading;
    await ctx.db.transaction(async (db) => {
      // It is read after the history's checks, and before the check itself.
      await db.execute("lock table holdouts");
      reading = states();
      await untilBlocked(ctx, reading);
      await passCheck(ctx, id);
    });
    expect(await reading).toEqual(["running", "running"]);
  } else await passCheck(ctx, id);
  expect(await states()).toEqual(["passed", "passed"]);

  const draft = await ok(
    portal.maintainer.post("/task-drafts", { benchmark: "bench", task: "only", from: "published" }),
  );
  expect(await getCuratedDraft(ctx, maintainer, draft.id)).toMatchObject({
    draft: { check: "passed" },
    check: { id },
  });
});
