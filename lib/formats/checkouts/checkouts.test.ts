import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readTaskManifest } from "../task-manifest";
import { copyFrom, readFrom } from "./files";
import { readCheckout } from "./index";

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 12345\n`;
const JUDGED = '[metadata.assay.grader]\nkind = "rubric"\nmodel = "acme/small"\nbudget_usd = 1\n';

function places(files) {
  const root = mkdtempSync(path.join(tmpdir(), "assay-checkout-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [dir, scratch] = [path.join(root, "mine"), path.join(root, "scratch")];
  for (const folder of [dir, scratch]) mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), content);
  }
  return { root, dir, scratch, catalog: path.join(import.meta.dirname, "../../../catalog") };
}

test("a folder that holds no benchmark is told what it is not", async () => {
  const at = places({ "notes.txt": "" });
  await expect(readCheckout(at, {})).rejects.toThrow(/It is not a benchmark folder .*, nor .*Harbor/);
  await expect(readCheckout({ ...at, dir: path.join(at.dir, "gone") }, {})).rejects.toThrow(/does not exist/);
  await expect(readCheckout(places({ "benchmark.toml": "" }), {})).rejects.toThrow(/has no tasks/);
});

test("a benchmark folder is prepared and given its judge in a copy, and reads the same as Notepad saves it", async () => {
  const saved = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  const at = places({
    "benchmark.toml": saved('name = "Mine"\n'),
    "prepare.mjs":
      'import fs from "node:fs"; export default (slug, dir) => fs.writeFileSync(`${dir}/made`, slug);',
    "tasks/one/task.toml": saved(JUDGED),
    "tasks/two/task.toml": JUDGED,
  });
  const { tasks, ...checkout } = await readCheckout(at, {
    tasks: ["one"],
    judges: ["acme/big"],
    judgeBudgetUsd: 5,
  });
  expect(checkout).toMatchObject({ slug: "mine", manifest: 'name = "Mine"\n' });
  expect(tasks.map(({ dir }) => readFileSync(path.join(dir, "made"), "utf8"))).toEqual(["one"]);
  const { grader } = readTaskManifest(readFileSync(path.join(tasks[0].dir, "task.toml")), "one");
  expect(grader).toMatchObject({ model: "acme/big", budget_usd: 5 });
  expect(readdirSync(path.join(at.dir, "tasks/one"))).toEqual(["task.toml"]);
  await expect(readCheckout(at, { tasks: ["two"], judges: ["a/b", "a/c"] })).rejects.toThrow(/one judge/);
});

test("copying names what is missing, is only a pointer, or leads elsewhere", async () => {
  const { root, dir, scratch } = places({ "big/a.bin": POINTER, "big/b.txt": "b", "hint.txt": "withheld" });
  const copy = (name, options?) => copyFrom(dir, name, mkdtempSync(path.join(scratch, "to-")), options);
  await expect(copy("absent")).rejects.toThrow('The checkout has no "absent".');
  await expect(copy("big")).rejects.toThrow(/"big\/a.bin" is a Git LFS pointer.*git lfs pull/);
  await expect(readFrom(dir, "big/a.bin")).rejects.toThrow(/Git LFS pointer/);
  expect(await copy("big", { skipPointers: true })).toEqual({ pointers: ["big/a.bin"] });

  writeFileSync(path.join(root, "private"), "");
  symlinkSync("../private", path.join(dir, "out"));
  await expect(readFrom(dir, "out")).rejects.toThrow(/leads out of the checkout/);
  for (const name of ["linked", "piped"]) mkdirSync(path.join(dir, name));
  symlinkSync("../hint.txt", path.join(dir, "linked/hint"));
  await expect(copy("linked")).rejects.toThrow(/"linked\/hint" is a link that leads out of "linked"/);
  execFileSync("mkfifo", [path.join(dir, "piped/pipe")]);
  await expect(copy("piped")).rejects.toThrow(/named pipe/);
});
