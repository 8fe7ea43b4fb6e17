import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { Mirror } from "./mirror";

afterEach(() => vi.useRealTimers());

function mirrorOf(files, room = { bytes: 1000, entries: 1000 }) {
  const root = tempDir();
  const [from, to] = ["from", "to"].map((side) => (name) => path.join(root, side, name));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(from(name)), { recursive: true });
    fs.writeFileSync(from(name), text);
  }
  return { root, from, to, mirror: new Mirror(from(""), to(""), room, new AbortController().signal) };
}

function describeTree(dir) {
  return fs.readdirSync(dir).map((name) => {
    const file = path.join(dir, name);
    const stats = fs.lstatSync(file);
    if (stats.isSymbolicLink()) return [name, "link", fs.readlinkSync(file)];
    if (stats.isDirectory()) return [name, describeTree(file)];
    return [name, fs.readFileSync(file, "utf8"), stats.mode, Math.round(stats.mtimeMs / 1000)];
  });
}

const letSettle = () => vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });

test.runIf(process.platform === "linux")(
  "what was copied ahead stays, and whatever has changed since is made good",
  async () => {
    const files = { still: "1", "é/edited": "2", gone: "3", "to-link/inner": "4", "to-folder": "5" };
    const { root, from, to, mirror } = mirrorOf(files);
    fs.chmodSync(from("still"), 0o750);
    fs.utimesSync(from("still"), 1e9, 1e9);
    letSettle();
    await mirror.prepare({ ahead: true });
    const copiedAt = () => fs.statSync(to("still"), { bigint: true }).ctimeNs;
    const first = copiedAt();

    fs.appendFileSync(from("é/edited"), "more");
    for (const name of ["gone", "to-link", "to-folder"]) fs.rmSync(from(name), { recursive: true });
    fs.mkdirSync(path.join(root, "outside"));
    fs.writeFileSync(path.join(root, "outside/inner"), "not the agent's");
    fs.symlinkSync(path.join(root, "outside"), from("to-link"));
    fs.mkdirSync(from("to-folder"));
    fs.writeFileSync(from("to-folder/new"), "6");
    await mirror.complete();

    expect(describeTree(to(""))).toEqual(describeTree(from("")));
    expect(copiedAt()).toBe(first);
    expect(fs.readFileSync(path.join(root, "outside/inner"), "utf8")).toBe("not the agent's");
  },
);

test("a file that has only just changed waits until the source is still", async () => {
  const { from, to, mirror } = mirrorOf({ fresh: "1" });
  vi.useFakeTimers({ toFake: ["Date"], now: fs.statSync(from("fresh")).ctime });
  await mirror.prepare({ ahead: true });
  expect(fs.readdirSync(to(""))).toEqual([]);
  await mirror.complete();
  expect(fs.readdirSync(to(""))).toEqual(["fresh"]);
});

test.runIf(process.platform === "linux")(
  "a folder swapped for a link in mid-copy does not lead outside",
  async () => {
    const { root, from, to, mirror } = mirrorOf({ "dir/a": "own", "dir/b": "own" });
    fs.mkdirSync(path.join(root, "outside"));
    for (const name of ["a", "b"]) fs.writeFileSync(path.join(root, "outside", name), "not the agent's");
    await mirror.prepare({ ahead: false });

    const copying = mirror.complete();
    // It gives way at the first file that it copies, and no sooner.
    for (let turn = 0; turn < 100; turn++) await Promise.resolve();
    expect(fs.readdirSync(to("dir")).length).toBeLessThan(2);
    fs.renameSync(from("dir"), from("moved"));
    fs.symlinkSync(path.join(root, "outside"), from("dir"));
    await copying;
    expect(["a", "b"].map((name) => fs.readFileSync(to(`dir/${name}`), "utf8"))).toEqual(["own", "own"]);
  },
);

test("the largest files are left out and named, so that the rest fit", async () => {
  const { to, mirror } = mirrorOf({ a: "x".repeat(900), "b/weights": "x".repeat(950), c: "x".repeat(100) });
  await mirror.prepare({ ahead: false });
  await mirror.complete();
  expect(fs.readdirSync(to(""), { recursive: true }).sort()).toEqual(["a", "b", "c"]);
  expect(mirror.notices).toEqual([expect.stringContaining("b/weights")]);
});

test("a source that has outgrown its room since it was sized is given up", async () => {
  const { from, mirror } = mirrorOf({ a: "x" });
  await mirror.prepare({ ahead: false });
  fs.writeFileSync(from("a"), "x".repeat(2001));
  await expect(mirror.complete()).rejects.toThrow("too much");
});

test("nothing is copied if that would leave the agent short of disk", async () => {
  const { root, from, to, mirror } = mirrorOf({ sparse: "" }, { bytes: Infinity, entries: 10 });
  const { bavail, bsize } = fs.statfsSync(root);
  fs.truncateSync(from("sparse"), Math.floor((bavail * bsize) / 2));
  await expect(mirror.prepare({ ahead: false })).rejects.toThrow("too little free disk");
  expect(fs.readdirSync(to(""))).toEqual([]);
});
