import { expect, test } from "vitest";
import { blankTable } from "./blank-table";

const metric = (slug, meanOf = null) => ({ slug, meanOf });
const task = (slug, ...metrics) => ({ slug, subtasks: [{ slug: "main", metrics }] });

test("tasks with one value each get a row a run", () => {
  expect(blankTable({ runsPerTask: 2, tasks: [task("sort", metric("score"))] })).toBe(
    "entry,task,run,score\nMy agent,sort,1,\nMy agent,sort,2,\n",
  );
});

test("where a task has several values, each is named, and a mean of others is not asked for", () => {
  const tasks = [
    task("sort", metric("score")),
    task("rank", metric("a"), metric("b"), metric("mean", ["a", "b"])),
  ];
  expect(blankTable({ runsPerTask: 1, tasks }).split("\n")).toEqual([
    "entry,task,run,subtask,metric,score",
    "My agent,sort,1,main,score,",
    "My agent,rank,1,main,a,",
    "My agent,rank,1,main,b,",
    "",
  ]);
});
