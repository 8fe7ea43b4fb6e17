import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { folderOf, tempDir } from "../bundle/testing/scratch";
import { readTaskManifest } from "../task-manifest";
import { copyFrom, readFrom } from "./files";
import { checkoutAt, POINTER } from "./testing/checkouts";

const JUDGED = '[metadata.assay.grader]\nkind = "rubric"\nmodel = "acme/small"\nbudget_usd = 1\n';

test("a folder that holds no benchmark is told what it is not", async () => {
  const dir = folderOf({ "notes.txt": "" });
  await expect(checkoutAt(dir)).rejects.toThrow(/It is not a benchmark folder .*, nor .*Harbor/);
  await expect(checkoutAt(path.join(dir, "gone"))).rejects.toThrow(/does not exist/);
  await expect(checkoutAt(folderOf({ "benchmark.toml": "" }))).rejects.toThrow(/has no tasks/);
});

test("a benchmark folder is prepared and given its judge in a copy, and reads the same as Notepad saves it", async () => {
  const saved = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const root = folderOf({
    "mine/benchmark.toml": saved('name = "Mine"\n'),
    "mine/prepare.mjs":
      'import fs from "node:fs"; export default (slug, dir) => fs.writeFileSync(`${dir}/made`, slug);',
    "mine/tasks/one/task.toml": saved(JUDGED),
    "mine/tasks/two/task.toml": JUDGED,
  });
  const mine = path.join(root, "mine");
  const { tasks, ...checkout } = await checkoutAt(mine, {
    tasks: ["one"],
    judges: ["acme/big"],
    judgeBudgetUsd: 5,
  });
  expect(checkout).toMatchObject({ slug: "mine", manifest: 'name = "Mine"\n' });
  expect(tasks.map(({ dir }) => readFileSync(path.join(dir, "made"), "utf8"))).toEqual(["one"]);
  const { grader } = readTaskManifest(readFileSync(path.join(tasks[0].dir, "task.toml")), "one");
  expect(grader).toMatchObject({ model: "acme/big", budget_usd: 5 });
  expect(readdirSync(path.join(mine, "tasks/one"))).toEqual(["task.toml"]);
  await expect(checkoutAt(mine, { tasks: ["two"], judges: ["a/b", "a/c"] })).rejects.toThrow(/one judge/);
});

test("copying names what is missing, is only a pointer, or leads elsewhere", async () => {
  const dir = folderOf({ "big/a.bin": POINTER, "big/b.txt": "b", "hint.txt": "withheld" });
  const copy = (name, options?) => copyFrom(dir, name, tempDir(), options);
  await expect(copy("absent")).rejects.toThrow('The checkout has no "absent".');
  await expect(copy("big")).rejects.toThrow(/"big\/a.bin" is a Git LFS pointer.*git lfs pull/);
  await expect(readFrom(dir, "big/a.bin")).rejects.toThrow(/Git LFS pointer/);
  expect(await copy("big", { skipPointers: true })).toEqual({ pointers: ["big/a.bin"] });

  const outside = path.join(folderOf({ private: "" }), "private");
  symlinkSync(path.relative(dir, outside), path.join(dir, "out"));
  await expect(readFrom(dir, "out")).rejects.toThrow(/leads out of the checkout/);
  for (const name of ["linked", "piped"]) mkdirSync(path.join(dir, name));
  symlinkSync("../hint.txt", path.join(dir, "linked/hint"));
  await expect(copy("linked")).rejects.toThrow(/"linked\/hint" is a link that leads out of "linked"/);
  execFileSync("mkfifo", [path.join(dir, "piped/pipe")]);
  await expect(copy("piped")).rejects.toThrow(/named pipe/);
});
