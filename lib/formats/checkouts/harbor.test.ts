import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { folderOf } from "../bundle/testing/scratch";
import { checkoutAt, tracksOf } from "./testing/checkouts";

const task = (name, toml = "", script = "pytest /tests") => ({
  [`${name}/task.toml`]: `version = "1.0"\n${toml}`,
  [`${name}/instruction.md`]: "Do it.",
  [`${name}/environment/Dockerfile`]: "FROM example:1\nRUN true\n",
  [`${name}/tests/test.sh`]: `#!/bin/sh\n${script}\n`,
});

async function read(files, options = {}) {
  const root = folderOf(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`My Tasks/${name}`, text])),
  );
  const checkout = await checkoutAt(path.join(root, "My Tasks"), options);
  const added = checkout.tasks.map(({ slug, dir }) => {
    const file = path.join(dir, "assay.toml");
    return [slug, existsSync(file) ? { ...parse(readFileSync(file, "utf8")) } : null];
  });
  return { ...checkout, tracks: tracksOf(checkout.manifest), added: Object.fromEntries(added) };
}

test("gives a folder of Harbor tasks a track with room for each, and the internet only to tests that download", async () => {
  const files = {
    ...task("Fetches", "[agent]\ntimeout_sec = 90.5\n[environment]\ncpus = 4", "apt-get -qq install -y jq"),
    ...task(
      "offline",
      '[agent]\ntimeout_sec = 60\n[environment]\nallow_internet = false\nmemory = "8G"',
      "curl x",
    ),
    ...task("plain", "[agent]\ntimeout_sec = 30", "# pip install pytest\npytest /tests"),
  };
  const { slug, tracks, added, tasks } = await read(files);
  expect(slug).toBe("my-tasks");
  expect(tracks).toMatchObject([{ limits: { timeSec: 91, cpus: 4, memoryMb: 8192, network: "open" } }]);
  expect(added).toEqual({ fetches: { grading_network: "open" }, offline: null, plain: null });
  expect(readFileSync(path.join(tasks[0].dir, "task.toml"), "utf8")).toBe(files["Fetches/task.toml"]);
  expect((await read(files, { tasks: ["plain"] })).tracks).toEqual(tracks);
});

test("gives a task with a prebuilt image its root and its working folder", async () => {
  const files = task("one", '[environment]\ndocker_image = "example:1"\nworkdir = "/srv"');
  delete files["one/environment/Dockerfile"];
  expect((await read(files)).added).toEqual({ one: { root: true } });
});

test("warns of tests that download, where the task's or the benchmark's own settings give them no network", async () => {
  const files = {
    ...task("tasks/cut-off", "", "pip install pytest"),
    ...task("tasks/settled", "", "pip install pytest"),
    "tasks/cut-off/assay.toml": 'inspects = "container"',
    "tasks/settled/assay.toml": 'grading_network = "none"',
  };
  const { notices, manifest } = await read(files);
  const warning = expect.stringMatching(/^The tests of "cut-off" seem to download/);
  expect(notices).toContainEqual(warning);
  expect((await read({ ...files, "benchmark.toml": manifest })).notices).toEqual([warning]);
});

test("names a task that cannot run here, and lets it be left out", async () => {
  const files = { ...task("one"), ...task("two"), "two/environment/docker-compose.yaml": "services: {}" };
  await expect(read(files)).rejects.toThrow(/In "two": .*docker-compose.yaml is not supported.*--tasks/);
  expect((await read(files, { tasks: ["one"] })).added).toEqual({ one: null });
  await expect(read({ ...task("A b"), ...task("a-b") })).rejects.toThrow("would both be a-b");
});

test("gives the catalog's tasks its titles and categories, and the agent's container unless their tests were read", async () => {
  const marked = '[metadata]\ntask_id = "1"';
  const names = ["data-analize", "leakage-hunt", "server-password", "unpublished"];
  const layout = (toml) => Object.assign({}, ...names.map((name) => task(`tasks/${name}`, toml)));
  const { slug, added, notices, tracks } = await read(layout(marked));
  expect([slug, tracks.map(({ slug }) => slug)]).toEqual(["aarri", ["standard", "published"]]);
  expect(Object.keys(added)).toEqual(names.slice(0, 3));
  expect(names.filter((name) => added[name]?.fails_without_reward)).toEqual(["data-analize"]);
  expect(added["leakage-hunt"]).toMatchObject({ title: "Leakage hunt", category: "Context" });
  expect([added["leakage-hunt"].inspects, added["server-password"].inspects]).toEqual([
    undefined,
    "container",
  ]);
  expect(notices).toEqual([expect.stringContaining('"unpublished"')]);
  expect((await read(layout(""))).slug).toBe("my-tasks");
});
