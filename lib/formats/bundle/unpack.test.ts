import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_LIMITS, EXPANSION_FREE_BYTES } from "@/lib/contracts/bundle-limits";
import { freezeFolder, freezeWorkspace, unpackBundle } from ".";
import { chunked, link, MANIFEST, manifest, TAR_TYPES, tarGz } from "./testing/archives";
import { cleanRefusal, folderOf, optionsWith, tempDir, unpacked, upload } from "./testing/scratch";

const ANY_HASH = "0".repeat(64);

test("a bundle comes back as it was frozen, with long and accented names", async () => {
  const long = `${"d".repeat(200)}/${"é".repeat(120)}`;
  const files = { "agent.toml": MANIFEST, [long]: "long", "a/empty": "", large: "0123456789".repeat(99_999) };
  const bundle = await freezeFolder(folderOf({ ...files, link: { linkTo: long } }), optionsWith());
  const out = await unpacked(bundle);
  for (const [path, content] of Object.entries(files))
    expect(readFileSync(join(out, path), "utf8")).toBe(content);
  expect(readlinkSync(join(out, "link"))).toBe(long);
  expect((await freezeFolder(out, optionsWith())).hash).toBe(bundle.hash);
});

test("all of an agent is 0755, whatever the umask", async () => {
  const bundle = await upload(tarGz([manifest, { name: "a/b/c", mode: 0o4600 }]));
  const umask = process.umask(0o077);
  onTestFinished(() => process.umask(umask));
  const out = await unpacked(bundle);
  expect([".", "a", "a/b", "a/b/c"].map((path) => statSync(join(out, path)).mode & 0o7777)).toEqual(
    Array(4).fill(0o755),
  );
});

test("what was frozen unpacks under the same limits, however well it compresses", async () => {
  const options = optionsWith({ maxExpansion: 2 });
  const bundle = await freezeWorkspace(folderOf({ zeros: Buffer.alloc(EXPANSION_FREE_BYTES + 1) }), options);
  expect(
    statSync(join(await unpacked(bundle, { kind: "workspace", limits: options.limits }), "zeros")).size,
  ).toBe(EXPANSION_FREE_BYTES + 1);
});

test.each([
  ["another hash", tarGz({ "a/b": "x", c: "y" }), {}, `not the expected ${ANY_HASH}`],
  ["a path that escapes", tarGz({ a: "", "../x": "" }), {}, 'has ".."'],
  ["a link that leads out", tarGz([link("l", "..")]), {}, "leads outside"],
  ["a file through a link", tarGz([link("l", ".."), { name: "l/x" }]), {}, "through the link"],
  ["a hard link", tarGz([{ name: "h", type: TAR_TYPES.hardLink, target: "x" }]), {}, '"h" is a hard link'],
  ["a repeated path", tarGz([{ name: "a" }, { name: "a" }]), {}, "appears twice"],
  [
    "too many bytes",
    tarGz({ a: "12", b: "34" }),
    { maxBytes: 3 },
    "too-large: The files come to more than 3 bytes",
  ],
  ["a cut archive", tarGz({ a: "12" }).subarray(0, -4), {}, "damaged or cut short"],
  ["an empty source", Buffer.alloc(0), {}, "damaged or cut short"],
  ["what is no archive", Buffer.from("Bad gateway"), {}, "damaged or cut short"],
])("%s is refused, and nothing is left", async (_, bytes, overrides, message) => {
  for (const kind of ["agent", "task", "workspace"]) {
    const unpack = ({ scratchDir, limits }) =>
      unpackBundle(chunked(bytes), scratchDir, { kind, hash: ANY_HASH, limits });
    expect(await cleanRefusal(unpack, overrides)).toContain(message);
  }
});

test("a destination that it made is removed after a refusal", async () => {
  const destination = join(tempDir(), "new");
  const unpacking = unpackBundle(chunked(tarGz({ a: "" })), destination, {
    kind: "agent",
    hash: ANY_HASH,
    limits: AGENT_LIMITS,
  });
  await expect(unpacking).rejects.toThrow("content hash");
  expect(existsSync(destination)).toBe(false);
});

test("a link already in the destination is neither followed nor removed", async () => {
  const outside = tempDir();
  const destination = folderOf({ a: { linkTo: outside } });
  const unpacking = unpackBundle(chunked(tarGz({ "a/x": "" })), destination, {
    kind: "agent",
    hash: ANY_HASH,
    limits: AGENT_LIMITS,
  });
  await expect(unpacking).rejects.toMatchObject({ code: "EEXIST" });
  expect([readdirSync(outside), readdirSync(destination)]).toEqual([[], ["a"]]);
});

test("a task's modes follow from its content, whatever its archive says", async () => {
  const hex = (text) => Buffer.from(text, "hex");
  const programs = {
    script: "#!/bin/sh",
    "plain.sh": "",
    elf: "\x7fELF",
    mach: hex("cffaedfe"),
    universal: hex("cafebabe00000002"),
  };
  const others = { "data.csv": "#,a", empty: "", "A.class": hex("cafebabe00000041") };
  const entries = Object.entries({ ...programs, ...others }).map(([name, content]) => ({
    name,
    content,
    mode: 0o4700,
  }));
  const { hash } = await upload(tarGz([manifest, ...entries]));
  const out = tempDir();
  await unpackBundle(chunked(tarGz([manifest, ...entries])), out, {
    kind: "task",
    hash,
    limits: AGENT_LIMITS,
  });
  const modesOf = (files) =>
    new Set(Object.keys(files).map((name) => statSync(join(out, name)).mode & 0o7777));
  expect([modesOf(programs), modesOf(others)]).toEqual([new Set([0o755]), new Set([0o644])]);
});

test("a git repository whose own folders were empty is still one", async () => {
  const dir = folderOf({
    "agent.toml": MANIFEST,
    "odd.git/HEAD": "",
    "odd.git/config": "",
    "odd.git/refs": "a file",
  });
  const git = (cwd, ...args) =>
    execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe", env: { PATH: process.env.PATH } });
  git(dir, "init", "environment");
  git(dir, "init", "--bare", "environment/origin.git");
  const out = await unpacked(await freezeFolder(dir, optionsWith()), { kind: "task" });
  expect(git(join(out, "environment"), "rev-parse", "--git-dir")).toBe(".git\n");
  expect(git(join(out, "environment/origin.git"), "rev-parse", "--git-dir")).toBe(".\n");
  expect(readFileSync(join(out, "odd.git/refs"), "utf8")).toBe("a file");
});
