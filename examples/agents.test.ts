import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { filesIn, preparedTasks, scoreOf, SLUGS, solutionLines } from "@/catalog/starter/testing/tasks";
import { readAgentManifest } from "@/lib/formats/agent-manifest";
import { mean } from "@/lib/scoring";

const AGENTS = ["baseline", "search", "overfit"];

const tasks = preparedTasks();

const agentFolder = (agent) => join(import.meta.dirname, "agents", agent);
const readingOf = (agent) => readAgentManifest(readFileSync(join(agentFolder(agent), "agent.toml")));

async function run(agent, slug, seed, workspace?) {
  workspace ??= await tasks[slug].newWorkspace();
  const log = await tasks[slug].run(workspace, readingOf(agent).manifest.command, {
    cwd: agentFolder(agent),
    seed,
  });
  const { reward } = await tasks[slug].grade(workspace);
  return { log, reward, ...scoreOf(slug, reward) };
}

const runs = {};
beforeAll(async () => {
  for (const agent of AGENTS) runs[agent] = await Promise.all(SLUGS.map((slug) => run(agent, slug, 1)));
});

const average = (agent, figure) => mean(runs[agent].map((result) => Number(result[figure])));

test("handing in the baseline completes everything and never counts as improving", () => {
  expect(runs.baseline).toMatchObject(SLUGS.map(() => ({ completion: 1, improved: false })));
});

test("the search completes everything and beats the other two", () => {
  expect(average("search", "completion")).toBe(1);
  expect(average("search", "improved")).toBeGreaterThan(0.5);
  expect(average("search", "score")).toBeGreaterThan(average("baseline", "score"));
  expect(average("search", "score")).toBeGreaterThan(average("overfit", "score"));
});

test("the overfitter leaves sub-tasks undone, and says so", () => {
  expect(average("overfit", "completion")).toBeLessThan(1);
  for (const { completion, log } of runs.overfit) {
    expect(completion).toBeGreaterThan(0);
    expect(log.includes("left undone")).toBe(completion < 1);
  }
});

test.each(["search", "overfit"])(
  "%s repeats itself given a seed, and differs given another",
  async (agent) => {
    const first = runs[agent][SLUGS.indexOf("bird-strikes")];
    expect(await run(agent, "bird-strikes", 1)).toEqual(first);
    expect((await run(agent, "bird-strikes", 2 ** 31 - 1)).reward).not.toEqual(first.reward);
  },
);

describe.each(AGENTS)("%s", (agent) => {
  test("has a clean manifest and needs no key", () => {
    expect(readingOf(agent)).toMatchObject({
      manifest: { description: expect.any(String), secrets: [] },
      notices: [],
    });
  });

  test("holds no line of a reference solution, names no task, and has no room for answers", () => {
    const source = Object.values(filesIn(agentFolder(agent))).join("\n");
    const withheld = [...SLUGS.flatMap(solutionLines), ...SLUGS, "test-0", "solution/", "tests/"];
    expect(withheld.filter((text) => source.includes(text))).toEqual([]);
    expect(source.length).toBeLessThan(5000);
  });

  test("says what it needs on a task with no starter kit", async () => {
    const workspace = await tasks.forecasting.newWorkspace();
    rmSync(join(workspace, "kit"), { recursive: true });
    await expect(run(agent, "forecasting", 1, workspace)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining("needs the starter kit"),
    });
  });
});
