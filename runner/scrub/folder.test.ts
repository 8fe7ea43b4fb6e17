import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { folderOf } from "@/lib/formats/bundle/testing/scratch";
import { skipping } from "../testing/available";
import { Scrubber, scrubFolder } from ".";

const KEY = "hf_Qm7xLp9Zr2Tv8Wc4Yd6Hn1";
const STARS = "*".repeat(KEY.length);
const scrubber = new Scrubber({ KEY, OTHER: "hf_aaaaaaaaaaaaaaaaaaaaa1", SLASHED: "wJalrXUt/K7MDENG9" });

function folder(files) {
  const dir = folderOf(files);
  return {
    dir,
    at: (name) => path.join(dir, name),
    read: (name, as = "utf8") => readFileSync(path.join(dir, name), as),
  };
}

test("a file keeps its length, encoding and mode, and all but the key", async () => {
  const large = randomBytes(2.5 * 2 ** 20).fill(0, 0, 8);
  const across = 2 ** 20 - 10;
  const { dir, at, read } = folder({
    "locked/.env": `HF_TOKEN=${KEY}\nDEBUG=1\n`,
    "wide.txt": Buffer.from(`\ufeffkey ${KEY}!`, "utf16le"),
    "weights.bin": large.fill(KEY, across, across + KEY.length),
    "clean.txt": "nothing here",
  });
  chmodSync(at("locked/.env"), 0o400);
  chmodSync(at("locked"), 0o500);

  const [notice, ...others] = await scrubFolder(dir, scrubber);
  expect(read("locked/.env")).toBe(`HF_TOKEN=${STARS}\nDEBUG=1\n`);
  expect(read("wide.txt", "utf16le")).toBe(`\ufeffkey ${STARS}!`);
  expect(read("weights.bin", null).equals(large.fill("*", across, across + KEY.length))).toBe(true);
  expect(["locked/.env", "locked"].map((name) => statSync(at(name)).mode & 0o777)).toEqual([0o400, 0o500]);
  expect(notice).toBe('A secret was replaced by stars in "locked/.env", "weights.bin" and "wide.txt".');
  expect(others).toEqual([]);
  chmodSync(at("locked"), 0o700);
});

test("names and links are scrubbed, no file replaces another, and no link is followed", async () => {
  const outside = folder({ "key.txt": KEY });
  const { dir, at, read } = folder({
    [`cache/${KEY}/model`]: "first",
    [`twins/${KEY}`]: "one",
    "twins/hf_aaaaaaaaaaaaaaaaaaaaa1": "two",
    "wJalrXUt/K7MDENG9": "split",
  });
  symlinkSync(`cache/${KEY}/model`, at("latest"));
  symlinkSync(outside.dir, at("folder"));
  symlinkSync(outside.at("key.txt"), at("file"));
  execFileSync("mkfifo", [at("pipe")]);

  const notices = await scrubFolder(dir, scrubber);
  expect(readlinkSync(at("latest"))).toBe(`cache/${STARS}/model`);
  expect(read("latest")).toBe("first");
  expect([read(`twins/${STARS}`), read(`twins/${STARS}~2`)].sort()).toEqual(["one", "two"]);
  expect(readdirSync(at("wJalrXUt"))).toEqual(["********"]);
  expect(outside.read("key.txt")).toBe(KEY);
  expect(notices).toHaveLength(1);
  expect(notices[0]).not.toContain("hf_");
});

test("a compressed file that holds a key is left out, and one that cannot be searched is named", async () => {
  const text = Buffer.from(`${"padding ".repeat(100)}${KEY}`);
  const { dir } = folder({
    "log.gz": Buffer.concat([gzipSync("an earlier member"), gzipSync(text)]),
    "run.zip": zipSync({ a: text.subarray(0, 99), b: text }),
    "clean.gz": gzipSync("fine"),
    "clean.npz": zipSync({ a: text.subarray(0, 99) }),
    "cut.gz": gzipSync(randomBytes(1000)).subarray(0, 500),
    "data.xz": Buffer.from("fd377a585a000004", "hex"),
  });
  expect((await scrubFolder(dir, scrubber)).sort()).toEqual([
    'Kept, but compressed in a way that could not be searched for secrets: "cut.gz" and "data.xz".',
    'Left out, because it holds a secret in compressed form: "log.gz" and "run.zip".',
  ]);
  expect(readdirSync(dir).sort()).toEqual(["clean.gz", "clean.npz", "cut.gz", "data.xz"]);
});

describe.each(["xz", "zstd", "bzip2", "lz4"])("a file made by %s", (program) => {
  test.skipIf(spawnSync(program, ["--help"]).error && skipping(program))(
    "is left out if it holds a key, and is named if it is cut short or the runner lacks that program",
    async () => {
      const pack = (input) => execFileSync(program, ["-c"], { input, maxBuffer: Infinity });
      const files = {
        leaky: Buffer.concat([
          pack("an earlier member"),
          pack(`${"padding ".repeat(100)}${KEY}${"more ".repeat(200_000)}`),
        ]),
        clean: pack("fine"),
        cut: pack(randomBytes(1000)).subarray(0, 500),
      };
      const { dir } = folder(files);
      const unsearched = "Kept, but compressed in a way that could not be searched for secrets:";
      expect(await scrubFolder(dir, scrubber)).toEqual([
        `${unsearched} "cut".`,
        'Left out, because it holds a secret in compressed form: "leaky".',
      ]);
      expect(readdirSync(dir).sort()).toEqual(["clean", "cut"]);

      vi.stubEnv("PATH", dir);
      onTestFinished(() => vi.unstubAllEnvs());
      expect(await scrubFolder(dir, scrubber)).toEqual([`${unsearched} "clean" and "cut".`]);
    },
  );
});

test.each(["loose", "packed"])(
  "a repository to which a key was committed loses its %s history",
  async (kind) => {
    const long = Array.from({ length: 200 }, (_, line) => `line ${line}\n`).join("");
    const { dir, at, read } = folder({
      "leaky/big": "data ".repeat(300_000),
      "clean/big": "data ".repeat(300_000),
    });
    for (const [name, secret] of [
      ["leaky", KEY],
      ["clean", "none"],
    ]) {
      const git = (...args) =>
        execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
          cwd: at(name),
        });
      git("init", "-q", "--template=");
      for (const config of [`${long}${secret}\n`, `${long}${long}`]) {
        writeFileSync(at(`${name}/config`), config);
        git("add", ".");
        git("commit", "-qm", "step");
      }
      if (kind === "packed") git("gc", "-q");
    }
    expect(await scrubFolder(dir, scrubber)).toEqual([
      'Left out, because a secret was committed to it: "leaky/.git".',
    ]);
    expect(readdirSync(at("leaky")).sort()).toEqual(["big", "config"]);
    expect(read("leaky/config")).toBe(long + long);
    execFileSync("git", ["fsck", "--strict"], { cwd: at("clean"), stdio: "pipe" });
  },
);

test("what lies too deep to be read is left out", async () => {
  const { dir, at } = folder({ "kept.txt": "kept" });
  const step = "d".repeat(200);
  const script = `for (let i = 0; i < 25; i++) { fs.mkdirSync("${step}"); process.chdir("${step}"); } fs.writeFileSync("key", "${KEY}")`;
  execFileSync(process.execPath, ["-e", script], { cwd: dir });
  expect(await scrubFolder(dir, scrubber)).toEqual([expect.stringContaining("too deep")]);
  expect(execFileSync("find", [dir, "-type", "f"], { encoding: "utf8" })).toBe(`${at("kept.txt")}\n`);
});

test("with no secrets, or no folder, there is nothing to do", async () => {
  const { dir, at } = folder({ "data.xz": Buffer.from("fd377a585a000004", "hex") });
  expect(await scrubFolder(dir, new Scrubber({}))).toEqual([]);
  expect(await scrubFolder(at("absent"), scrubber)).toEqual([]);
  expect(existsSync(at("data.xz"))).toBe(true);
});
