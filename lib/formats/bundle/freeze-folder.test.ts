import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freezeFolder } from ".";
import { MANIFEST } from "./testing/archives";
import { cleanRefusal, folderOf, optionsWith, pathsOf, withoutPrivilege } from "./testing/scratch";

const refused = (dir, limits) => cleanRefusal((options) => freezeFolder(dir, options), limits);

test("junk and the root's .git are left out, and count for nothing", async () => {
  const dir = folderOf({
    "agent.toml": MANIFEST,
    "a/.DS_Store": "",
    "._a": "",
    ".git/x": "x".repeat(999),
    ".gitignore": "",
  });
  const bundle = await freezeFolder(dir, optionsWith({ maxFiles: 2, maxBytes: 100 }));
  expect(bundle.files).toEqual([
    { path: ".gitignore", bytes: 0 },
    { path: "agent.toml", bytes: MANIFEST.length },
  ]);
});

test("a wrapper is stripped, and the folder may be named by a link", async () => {
  const dir = folderOf({ "real/wrapper/agent.toml": MANIFEST, current: { linkTo: "real" } });
  expect(pathsOf(await freezeFolder(join(dir, "current"), optionsWith()))).toEqual(["agent.toml"]);
});

test("a scratch folder inside it is not frozen into it", async () => {
  const dir = folderOf({ "agent.toml": MANIFEST });
  const bundle = await freezeFolder(dir, { ...optionsWith(), scratchDir: join(dir, "tmp") });
  expect(pathsOf(bundle)).toEqual(["agent.toml"]);
});

test.each([
  [{ "other/agent.toml": "" }, {}, '"agent.toml" and "other/agent.toml"'],
  [
    { ".venv/bin/python": { linkTo: "/usr/bin/python3" } },
    {},
    '".venv/bin/python" points to "/usr/bin/python3", which leads outside',
  ],
  [{ "a\\b": "" }, {}, "has a backslash"],
  [{ "a/b/c": "" }, { maxDepth: 2 }, '"a/b/c" is more than 2 levels deep'],
  [{ b: "" }, { maxFiles: 1 }, "too-large: There are more than 1 files"],
  [{ b: "x".repeat(99) }, { maxBytes: 100 }, "too-large: The files come to more than 100 bytes"],
  [{ b: "x".repeat(999_999) }, { maxUploadBytes: 50 }, "too-large: The archive is larger than 50 bytes"],
])("a folder is held to an upload's rules (%#)", async (entries, limits, message) => {
  expect(await refused(folderOf({ "agent.toml": MANIFEST, ...entries }), limits)).toContain(message);
});

test("passing the upload limit halfway through many files is refused, and leaves no archive", async () => {
  const files = Array.from({ length: 200 }, (_, index) => [`f${index}`, randomBytes(20_000)]);
  const dir = folderOf({ "agent.toml": MANIFEST, ...Object.fromEntries(files) });
  expect(await refused(dir, { maxUploadBytes: 512 * 1024 })).toContain(
    "too-large: The archive is larger than 512 KB",
  );
});

test("a pipe is refused, not waited for", async () => {
  const dir = folderOf({ "agent.toml": MANIFEST });
  execFileSync("mkfifo", [join(dir, "pipe")]);
  expect(await refused(dir)).toContain('"pipe" is a device, a named pipe or a socket');
});

test("a path that is missing, a file or an empty folder is named as such", async () => {
  const dir = folderOf({});
  writeFileSync(join(dir, "file"), "");
  mkdirSync(join(dir, "empty"));
  expect(await refused(join(dir, "absent"))).toContain('absent" does not exist');
  expect(await refused(join(dir, "file"))).toContain('file" is not a folder');
  expect(await refused(join(dir, "empty"))).toContain("There are no files in it");
});

test("a file that cannot be read is named", async () => {
  const [dir, options] = [folderOf({ locked: "" }), optionsWith()];
  chmodSync(join(dir, "locked"), 0);
  await expect(
    withoutPrivilege([dir, options.scratchDir], () => freezeFolder(dir, options)),
  ).rejects.toMatchObject({
    code: "invalid",
    message: '"locked" cannot be read. Check its permissions.',
  });
  expect(readdirSync(options.scratchDir)).toEqual([]);
});
