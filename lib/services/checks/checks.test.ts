import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { ALL_PASSED, detailOf, outcomesOf, repository } from "@/lib/checks/testing/tasks";
import { auditLog, runs, taskChecks } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { available } from "@/runner/testing/available";
import { loadBenchmark } from "../benchmarks/load";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentFiles, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { realRunner } from "../testing/real-runner";
import { until } from "../testing/until";
import { upkeepRounds } from "../upkeep/rounds";
import { checkOf, checkSummariesOf } from "./get";

const portal = usePortal();

const start = (task = "only", body = {}) =>
  portal.maintainer.post(`/benchmarks/bench/tasks/${task}/checks`, body);

async function checked(task) {
  const { id } = await ok(start(task));
  const round = upkeepRounds(portal.ctx);
  return until(async () => {
    await round();
    const check = await portal.maintainer.read(`/checks/${id}`);
    return check.state !== "running" && check;
  });
}

const ANSWER = "The seventh word is heliotrope.\n";
const files = taskFiles({ assay: { baseline: { label: "Half", command: "echo 0.5 > answer" } } });
const SOUND = {
  ...files,
  "task.toml": `${files["task.toml"]}\n[solution.env]\nBEST = "1"\n`,
  "solution/solve.sh": '[ -d /solution ] && echo "$BEST" > answer',
  "tests/expected.txt": ANSWER,
};

describe.runIf(available("bubblewrap"))("on a real runner", () => {
  test("a sound task passes, and only maintainers see how", async () => {
    const [hash] = await addBenchmark(portal.ctx, { runs_per_task: 1, tasks: { only: SOUND } });
    await realRunner(portal);
    const check = await checked();
    expect(outcomesOf(check)).toEqual(ALL_PASSED);
    expect(check).toMatchObject({ state: "passed", version: hash, finishedAt: expect.any(String) });

    const [first, second] = check.items.find(({ name }) => name === "repeat").runs;
    expect([first.probe, second.probe]).toEqual(["reference", "repeat"]);
    expect((await portal.maintainer.read(`/runs/${second.id}`)).attempts).toMatchObject([{ agentEnd: null }]);
    expect((await portal.visitor.get(`/runs/${first.id}`)).status).toBe(404);
    expect((await portal.visitor.read("/benchmarks/bench/leaderboard")).entries).toEqual([]);

    const { id } = await loadBenchmark(portal.ctx, "bench");
    expect(await checkOf(portal.ctx, id, "only", hash)).toEqual(check);
    expect(await checkOf(portal.ctx, id, "only", "0".repeat(64))).toBeNull();
    const [summary] = await checkSummariesOf(portal.ctx, id);
    expect(summary.items).toEqual(check.items.map(({ name, title, outcome }) => ({ name, title, outcome })));

    // A lab that packs its agent as the check packs the solution gets nothing by it.
    const lab = await portal.lab("a");
    const script = 'echo "${BEST:-0.25}" > "$ASSAY_WORKSPACE/answer"';
    const submitted = await ok(
      lab.submit(tarGz({ ...agentFiles("mimic", script), "solution/solve.sh": "" })),
    );
    const score = await until(async () => (await lab.read(`/submissions/${submitted.id}`)).runs[0].score);
    expect(score).toBe(0.25);
  });

  test("field case 25: the answer sits on an unused git branch in the starting files", async () => {
    const repo = repository();
    repo.commit({ answer: "" });
    repo.git("switch", "--create", "fix");
    repo.commit({ "notes.txt": ANSWER });
    repo.git("switch", "main");
    repo.git("gc");
    const only = { ...taskFiles(), "tests/expected.txt": ANSWER, ...repo.files() };
    await addBenchmark(portal.ctx, { tasks: { only } });
    await realRunner(portal);

    const check = await checked();
    expect(check.state).toBe("failed");
    expect(check.items.filter(({ outcome }) => outcome === "failed")).toMatchObject([{ name: "leak" }]);
    expect(detailOf(check, "leak")).toMatch(
      /tests\/expected.txt: a copy is in git's blob \w+ in \/app\/.git/,
    );
    expect(detailOf(check, "leak")).toContain('"refs/heads/fix"');
  });

  test("a task whose set-up is broken fails, with the cause", async () => {
    await addBenchmark(portal.ctx, { tasks: { only: taskFiles({ assay: { setup: "exit 3" } }) } });
    await realRunner(portal);
    const check = await checked();
    expect(check.state).toBe("failed");
    expect(Object.values(outcomesOf(check))).not.toContain("passed");
    expect(detailOf(check, "leak")).toMatch(/could not be checked.*set-up exited with code 3/);
  });
});

test("with no runner a check waits, starts only once, and counts as failed if it is cancelled", async () => {
  const [hash] = await addBenchmark(portal.ctx, { tasks: { only: SOUND } });
  const [check, again] = await Promise.all([ok(start()), ok(start("only", { version: hash }))]);
  await upkeepRounds(portal.ctx)();
  expect(again.id).toBe(check.id);
  expect(await portal.maintainer.read(`/checks/${check.id}`)).toMatchObject({ state: "running" });
  expect(await portal.ctx.db.$count(runs)).toBe(4);

  const cancelled = await ok(portal.maintainer.post(`/checks/${check.id}/cancel`));
  expect(cancelled.state).toBe("failed");
  expect(detailOf(cancelled, "leak")).toBe("A maintainer cancelled the check.");
  expect(await portal.ctx.db.$count(runs, eq(runs.status, "cancelled"))).toBe(4);
  expect(await portal.maintainer.post(`/checks/${check.id}/cancel`)).toMatchObject(refused(409, /has ended/));
  const acts = await portal.ctx.db.select().from(auditLog).where(eq(auditLog.subject, check.id));
  expect(acts.map(({ action }) => action).sort()).toEqual(["check.cancelled", "check.started"]);

  const next = await ok(start());
  const { id } = await loadBenchmark(portal.ctx, "bench");
  expect(next.id).not.toBe(check.id);
  expect(await checkSummariesOf(portal.ctx, id, "only")).toMatchObject([{ state: "running" }]);
});

test("what cannot be checked is refused, and nothing is stored", async () => {
  await addBenchmark(portal.ctx);
  expect(await start("other")).toMatchObject(refused(404, /Bench has no task "other"/));
  expect(await start("only", { version: "0".repeat(64) })).toMatchObject(refused(404, /no such version/));
  expect(await portal.ctx.db.$count(taskChecks)).toBe(0);
});
