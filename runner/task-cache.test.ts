import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { MB } from "@/lib/contracts/amounts";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { TaskCache } from "./task-cache";

const { signal } = new AbortController();
let dir, cache, filled;
beforeEach(() => {
  dir = tempDir();
  cache = new TaskCache(dir, 2.5 * MB);
  filled = [];
});

function use(hash, work = async (task) => task) {
  const fill = async (task) => {
    filled.push(hash);
    mkdirSync(task);
    writeFileSync(path.join(task, "data"), Buffer.alloc(MB));
  };
  return cache.use(hash, { fill, signal }, work);
}

test("past its bound, it drops the task unused for longest", async () => {
  for (const hash of "abacab") await use(hash);
  expect(filled.join("")).toBe("abcb");
});

test("a task in use is never dropped", async () => {
  await use("a", async (task) => {
    const dropped = await use("b");
    for (const hash of "cd") await use(hash);
    expect([existsSync(task), existsSync(dropped)]).toEqual([true, false]);
  });
});

test("attempts share one fetch, but not one's failure", async () => {
  const fill = async (task) => {
    mkdirSync(task);
    throw new Error("cancelled");
  };
  const results = await Promise.allSettled([
    cache.use("a", { fill, signal }, async () => 0),
    use("a"),
    use("a"),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled"]);
  expect(filled).toEqual(["a"]);
});
