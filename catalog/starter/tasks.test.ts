import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { problemsOfTask } from "@/lib/scoring";
import { descriptionOf, preparedTasks, RULES, scoreOf, SLUGS, specOf, tableAt } from "./testing/tasks";

const tasks = preparedTasks();

const metricsOf = (slug) => specOf(slug).subtasks.flatMap((subtask) => subtask.metrics);
const byKey = (slug, valueOf) =>
  Object.fromEntries(metricsOf(slug).map((metric) => [metric.key, valueOf(metric)]));

test("there are five tasks, and at least two are lower-is-better", () => {
  expect(SLUGS).toHaveLength(5);
  const lower = SLUGS.filter((slug) => metricsOf(slug).every((metric) => metric.direction === "lower"));
  expect(lower.length).toBeGreaterThanOrEqual(2);
});

describe.each(SLUGS)("%s", (slug) => {
  const { subtasks } = descriptionOf(slug);

  test("is valid, and credits its data and its reference", () => {
    const spec = specOf(slug);
    expect(problemsOfTask(spec, RULES)).toEqual([]);
    expect(spec.isolation).toBe("outputs");
    expect(spec.reference).toMatchObject({ kind: "reference-solution", source: expect.any(String) });
    expect(spec.data).not.toEqual([]);
  });

  test("the reference solution gets its stored values, which beat the baseline's", async () => {
    const workspace = await tasks[slug].newWorkspace();
    await tasks[slug].solve(workspace);
    const { reward } = await tasks[slug].grade(workspace);
    expect(reward, "After a change, run npm run starter:measure").toEqual(byKey(slug, (m) => m.reference));
    expect(scoreOf(slug, reward)).toMatchObject({ score: 1, completion: 1, improved: true });
    for (const { key, direction, baseline, reference } of metricsOf(slug).filter((m) => m.scored)) {
      expect(direction === "higher" ? reference / baseline : baseline / reference, key).toBeGreaterThan(1.02);
    }
  });

  test("the baseline gets its stored values, however its files are saved; a bad file costs only its sub-task", async () => {
    const workspace = await tasks[slug].newWorkspace();
    await tasks[slug].run(workspace, "node kit/run.mjs && node kit/check.mjs");
    const stored = byKey(slug, (m) => m.baseline);
    expect(
      (await tasks[slug].grade(workspace)).reward,
      "After a change, run npm run starter:measure",
    ).toEqual(stored);

    const files = subtasks.map((subtask) => join(workspace, `predictions/${subtask.slug}.csv`));
    for (const file of files) {
      const [header, ...rows] = readFileSync(file, "utf8").trim().split("\n");
      const quoted = [header, ...rows.reverse()].map((row) => `"${row.replace(",", '","')}"`);
      writeFileSync(file, `\ufeff${quoted.join("\r\n")}`);
    }
    expect((await tasks[slug].grade(workspace)).reward).toEqual(stored);

    writeFileSync(files[0], "id,prediction\ntest-00001,1\n");
    const { reward, log } = await tasks[slug].grade(workspace);
    expect(reward).toEqual(
      byKey(slug, (m) => (m.key.startsWith(`${subtasks[0].slug}.`) ? null : m.baseline)),
    );
    expect(log.split("\n")[0]).toMatch(
      /no valid result\. \S+: it lacks \d+ of the \d+ ids, the first being test-00002$/,
    );
  });

  test("the starting files get no result, and a reason", async () => {
    const { reward, log } = await tasks[slug].grade(await tasks[slug].newWorkspace());
    expect(reward).toEqual(byKey(slug, () => null));
    expect(log.trim().split("\n")).toEqual(
      subtasks.map(({ slug }) => `${slug}: no valid result. predictions/${slug}.csv: it does not exist`),
    );
  });

  test("the answers get a perfect result, from a grader that needs nothing else in the workspace", async () => {
    const workspace = await tasks[slug].newWorkspace();
    rmSync(workspace, { recursive: true });
    mkdirSync(join(workspace, "predictions"), { recursive: true });
    for (const subtask of subtasks) {
      const rows = tableAt(tasks[slug].dir, `tests/answers/${subtask.slug}.csv`);
      const lines = ["id,prediction", ...rows.map(({ id, answer }) => `${id},${answer}`)];
      writeFileSync(join(workspace, `predictions/${subtask.slug}.csv`), lines.join("\n"));
    }
    expect((await tasks[slug].grade(workspace)).reward).toEqual(
      byKey(slug, (m) => +(m.direction === "higher")),
    );
  });
});

describe("the kit", () => {
  async function run(command, files = {}) {
    const workspace = await tasks.forecasting.newWorkspace();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(workspace, name), text);
    return tasks.forecasting.run(workspace, command);
  }

  test("validates one sub-task with the options given", async () => {
    const mae = async (flags) =>
      JSON.parse(/\{.*\}/.exec(await run(`node kit/run.mjs --validate --subtask co2 ${flags}`))[0]).mae;
    expect(await mae("--set years=6 --set degree=1")).toBeLessThan((await mae("")) / 2);
  });

  test("hides the validation rows' targets from a model", async () => {
    const model =
      "export const predict = ({ queries }) => (console.log(Object.keys(queries[0]).join()), queries.map(() => 0));";
    expect(await run("node kit/run.mjs --validate --model peek.mjs", { "peek.mjs": model })).toMatch(
      /^series,month\n/,
    );
  });

  test("runs the examples in its README", async () => {
    const readme = readFileSync(new URL("shared/kit/README.md", import.meta.url), "utf8");
    const [model, script] = [...readme.matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
    const log = await run("node own.mjs && node kit/check.mjs", { "baseline.mjs": model, "own.mjs": script });
    expect(log).toContain("co2: 60 predictions, ready to grade");
  });

  test.each([
    ["--subtask ozone", "Choose from: co2, unemployment"],
    ["--set depth=2", "The model has: years, degree, seasonal"],
    ["--set degree=9", "degree takes one of: 0, 1, 2, 3, 4"],
    ["--model absent.mjs", "No file absent.mjs"],
    ["--fast", "Usage:"],
  ])("refuses %s, and says what to do", async (flags, advice) => {
    await expect(run(`node kit/run.mjs ${flags}`)).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringContaining(advice),
    });
  });

  test("fails the check while a file is missing", async () => {
    await expect(run("node kit/run.mjs --subtask co2 && node kit/check.mjs")).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining("predictions/unemployment.csv: it does not exist"),
    });
  });
});
