import { execFileSync } from "node:child_process";
import {
  chmodSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freezeWorkspace } from ".";
import { cleanRefusal, folderOf, optionsWith, pathsOf, unpacked, withoutPrivilege } from "./testing/scratch";

const freeze = (dir, limits) => freezeWorkspace(dir, optionsWith(limits));
const thaw = (bundle) => unpacked(bundle, { kind: "workspace" });
const leftOut = (reason) => `Left out of the workspace, because ${reason}.`;

test("nothing is stripped, not even an empty folder", async () => {
  const bundle = await freeze(folderOf({ ".git/HEAD": "", ".git/refs": null, "only/.DS_Store": "" }));
  expect(pathsOf(bundle)).toEqual([".git/HEAD", "only/.DS_Store"]);
  expect(bundle.notices).toEqual([]);
  expect(readdirSync(join(await thaw(bundle), ".git"))).toEqual(["HEAD", "refs"]);
});

test("it may be empty", async () => {
  const bundle = await freeze(folderOf({}));
  expect(bundle).toMatchObject({ files: [], bytes: 0, notices: [] });
  expect(readdirSync(await thaw(bundle))).toEqual([]);
});

test("links that lead out, alone or through others, are dropped and never followed", async () => {
  const outside = folderOf({ answer: "42" });
  const targets = {
    a: join(outside, "answer"),
    b: outside,
    c: "b/answer",
    d: "/app/../tests",
    e: "sub/up/..",
    f: "/apple",
    loop: "loop",
    "sub/up": "..",
  };
  const bundle = await freeze(
    folderOf(Object.fromEntries(Object.entries(targets).map(([path, linkTo]) => [path, { linkTo }]))),
  );
  expect(bundle.files).toEqual([{ path: "sub/up", bytes: 0 }]);
  expect(bundle.notices).toEqual([
    leftOut('the link leads outside it: "a", "b", "c", "d", "e" and 1 more'),
    leftOut('the link leads round a loop: "loop"'),
  ]);
});

test("absolute links into the workspace become relative", async () => {
  const dir = folderOf({ "data/x": "x", "a/b/deep": { linkTo: "/app/data/x" }, top: { linkTo: "/app" } });
  symlinkSync(join(dir, "data"), join(dir, "unsandboxed"));
  const out = await thaw(await freeze(dir));
  expect(["a/b/deep", "top", "unsandboxed"].map((path) => readlinkSync(join(out, path)))).toEqual([
    "../../data/x",
    ".",
    "data",
  ]);
  expect(readFileSync(join(out, "a/b/deep"), "utf8")).toBe("x");
});

test("pipes and paths that cannot be kept are dropped, and the rest unpacks", async () => {
  const dir = folderOf({ kept: "1", "a/b/c/d": "", "new\nline": "", "back\\slash": "" });
  execFileSync("mkfifo", [join(dir, "pipe")]);
  const bundle = await freeze(dir, { maxDepth: 2 });
  expect(bundle.notices).toEqual([
    leftOut('the path is more than 2 levels deep: "a/b/c"'),
    leftOut('the path has a backslash: "back\\slash"'),
    leftOut('the path has a control character: "new\\u000aline"'),
    leftOut('it is a device, a named pipe or a socket: "pipe"'),
  ]);
  expect(readdirSync(await thaw(bundle))).toEqual(["a", "kept"]);
});

test.runIf(process.platform === "linux")(
  "names that are not text are dropped, and accents stay as written",
  async () => {
    const dir = folderOf({ "e\u0301": "first", "\u00e9": "second" });
    writeFileSync(Buffer.concat([Buffer.from(`${dir}/bad`), Buffer.from([0xff])]), "");
    symlinkSync(Buffer.from([0xff]), join(dir, "link"));
    const bundle = await freeze(dir);
    expect(pathsOf(bundle)).toEqual(["e\u0301", "\u00e9"]);
    expect(bundle.notices).toEqual([
      leftOut('the path is not valid UTF-8: "bad\ufffd"'),
      leftOut(`the link's target is too long or unreadable: "link"`),
    ]);
  },
);

test("what the agent made unreadable is dropped", async () => {
  const [dir, options] = [folderOf({ file: "", folder: null, kept: "" }), optionsWith()];
  for (const name of ["file", "folder"]) chmodSync(join(dir, name), 0);
  const bundle = await withoutPrivilege([dir, options.scratchDir], () => freezeWorkspace(dir, options));
  chmodSync(join(dir, "folder"), 0o700);
  expect(pathsOf(bundle)).toEqual(["kept"]);
  expect(bundle.notices).toEqual([leftOut('it cannot be read: "file" and "folder"')]);
});

test("a workspace that was removed, or swapped for a link, is empty", async () => {
  const dir = folderOf({ "tests/answer": "42", swapped: { linkTo: "tests" } });
  expect(await freeze(join(dir, "swapped"))).toMatchObject({
    files: [],
    notices: [leftOut('it is no longer a folder: "."')],
  });
  expect(await freeze(join(dir, "removed"))).toMatchObject({
    files: [],
    notices: [leftOut('it cannot be read: "."')],
  });
});

test("too many files or bytes are refused, and the holes of a sparse file count", async () => {
  const dir = folderOf({ a: "", b: "", c: "" });
  expect(await cleanRefusal((options) => freezeWorkspace(dir, options), { maxFiles: 2 })).toContain(
    "too-large: There are more than 2 files",
  );
  truncateSync(join(dir, "b"), 2 ** 30);
  expect(await cleanRefusal((options) => freezeWorkspace(dir, options))).toBe(
    'too-large: The files come to more than 500 MB; the limit was passed at "b". The agent must leave less in its workspace.',
  );
});

test("names and link targets come back exactly", async () => {
  const files = { "x:1.csv": "drive", "e\u0301": "accent" };
  const out = await thaw(
    await freeze(folderOf({ ...files, a: { linkTo: "x:1.csv" }, b: { linkTo: "e\u0301" } })),
  );
  expect(readdirSync(out).sort()).toEqual(["a", "b", "e\u0301", "x:1.csv"]);
  expect(["a", "b"].map((name) => readFileSync(join(out, name), "utf8"))).toEqual(["drive", "accent"]);
});

test("modes and times come back, but never setuid, and are not hashed", async () => {
  const dir = folderOf({ "sub/data": "", "sub/link": { linkTo: "data" }, program: "", ancient: "" });
  const before = await freeze(dir);
  chmodSync(join(dir, "sub/data"), 0o640);
  chmodSync(join(dir, "program"), 0o6755);
  const times = { sub: 1e12, "sub/data": 1e12 + 250, program: 3e12, ancient: -1e9 };
  for (const [name, ms] of Object.entries(times)) utimesSync(join(dir, name), new Date(ms), new Date(ms));
  const bundle = await freeze(dir);
  const out = await thaw(bundle);
  expect(["sub/data", "program"].map((name) => statSync(join(out, name)).mode & 0o7777)).toEqual([
    0o640, 0o755,
  ]);
  expect(Object.keys(times).map((name) => statSync(join(out, name)).mtimeMs)).toEqual([
    1e12,
    1e12 + 250,
    3e12,
    0,
  ]);
  expect(bundle.hash).toBe(before.hash);
});
