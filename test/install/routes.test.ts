// Needs npm's registry, and builds the pages once more, so it is not part of `npm test`.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dependencies, name, version } from "../../package.json";
import { available } from "@/runner/testing/available";
import { ROOT, scratchFolder, spawnProgram } from "../support/portal";

const SLOW_MS = 15 * 60_000;
const TARBALL = `${name}-${version}.tgz`;
const TOKEN = "a-token-for-an-installed-portal";
const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true, force: true }), SLOW_MS);

function newFolder(name, files = {}) {
  const dir = path.join(scratch, name);
  mkdirSync(dir);
  for (const [file, text] of Object.entries(files)) writeFileSync(path.join(dir, file), text);
  return dir;
}

/** As from a user's shell, and not from the `npm run` that started this. */
const userShell = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^npm_(command|package|lifecycle|config_(local_prefix|global$))/.test(name))
    .map((name) => [name, undefined]),
);

async function succeed(cwd, program, args, env = {}) {
  const result = await spawnProgram(program, args, { cwd, env: { ...userShell, ...env } }).done;
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result.stdout;
}

const npmInstall = (cwd, ...args) =>
  succeed(cwd, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...args]);

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((item) => item.isFile())
    .map((item) => path.relative(dir, path.join(item.parentPath, item.name)));

async function packed(name) {
  const dir = newFolder(name);
  await succeed(ROOT, "npm", ["pack", "--pack-destination", dir]);
  return path.join(dir, TARBALL);
}

/** The files as they are now, committed or not. */
async function committed(name = "repository.git") {
  const repository = newFolder(name);
  const git = (...args) => succeed(ROOT, "git", ["--git-dir", repository, ...args]);
  await git("init", "--bare");
  await git("--work-tree", ROOT, "add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
  await git("--work-tree", ROOT, ...author, "commit", "--no-gpg-sign", "--no-verify", "-m", "As it is");
  return `git+file://${repository}`;
}

// Given our lock file, npm looks up no versions, and still installs only what the package asks for.
const project = newFolder("project", {
  "package.json": "{}",
  "package-lock.json": readFileSync(path.join(ROOT, "package-lock.json")),
});

/** The second install replaces the first, and finds its dependencies unpacked. */
async function locally(source) {
  await npmInstall(project, source);
  const { packages } = JSON.parse(readFileSync(path.join(project, "package-lock.json"), "utf8"));
  expect(packages[`node_modules/${name}`].resolved).toContain(path.basename(source));
  expect(readdirSync(path.join(project, "node_modules"))).not.toContain("esbuild");
  return { assay: path.join(project, "node_modules/.bin/assay"), home: project };
}

/** With no lock file, as a stranger would. The dependencies then lie inside the package. */
async function globally(source) {
  const prefix = newFolder("global");
  await npmInstall(prefix, "--global", "--prefix", prefix, source);
  return { assay: path.join(prefix, "bin/assay"), home: path.join(prefix, "lib") };
}

const ROUTES = [
  { route: "from a tarball", install: async () => locally(await packed("first")) },
  { route: "from a git address", install: async () => locally(await committed()) },
  { route: "globally", install: async () => globally(await packed("second")), tags: ["long"] },
];

for (const { route, install, tags = [] } of ROUTES)
  describe(`installed ${route}`, { timeout: SLOW_MS, tags }, () => testInstalled(route, install));

test(
  "a git address with --global is refused, with the way that works",
  { tags: ["long"], timeout: SLOW_MS },
  async () => {
    const cwd = newFolder("refused");
    const args = ["install", "--global", "--prefix", cwd, "--no-audit", await committed("refused.git")];
    const { status, stderr } = await spawnProgram("npm", args, { cwd, env: userShell }).done;
    expect(status).not.toBe(0);
    expect(stderr).toContain("Run `npm pack ADDRESS`, then `npm install --global` on the file");
  },
);

function testInstalled(route, install) {
  let assay, home, installed, installedAt, work, portal, url;
  const run = (...args) => succeed(work, assay, args, { ASSAY_URL: url, ASSAY_TOKEN: TOKEN });
  const read = (file) => readFileSync(path.join(installed, file), "utf8");
  const ownFiles = () =>
    readdirSync(installed, { withFileTypes: true })
      .filter((item) => item.isDirectory() && item.name !== "node_modules")
      .flatMap(({ name }) => filesIn(path.join(installed, name)).map((file) => path.join(name, file)));

  beforeAll(async () => {
    ({ assay, home } = await install());
    installed = path.join(home, "node_modules", name);
    installedAt = Date.now();
    work = newFolder(`work ${route}`, {
      "runs.csv": "entry,task,run,score\na,x,1,0.25\na,y,1,0.75\nb,x,1,0.5\nb,y,1,1\n",
    });
    const env = { PORT: "0", ASSAY_ADMIN_TOKEN: TOKEN, ASSAY_EXAMPLES: "false" };
    portal = spawnProgram(assay, ["serve"], { cwd: work, env });
    [, url] = await portal.waitForOutput(/Assay is running at (\S+)\n/);
  }, SLOW_MS);
  afterAll(() => portal?.kill());

  test("it holds no test, and no path of the machine that built it", () => {
    const files = ownFiles();
    expect(files.filter((file) => /\.test\.ts$|\/testing\/|\.map$/.test(file))).toEqual([]);
    const built = files.filter((file) => /^(\.next|dist)\//.test(file));
    const tellsOfBuild = (text) =>
      text.includes(`${ROOT}/`) || text.includes(`"${ROOT}"`) || /git-clone/.test(text);
    expect(built.filter((file) => tellsOfBuild(read(file)))).toEqual([]);
  });

  test("each package that the command can load is a dependency, at one exact version", () => {
    const imported = ownFiles()
      .filter((file) => /^dist\/.*\.mjs$/.test(file))
      .flatMap((file) => [
        ...read(file).matchAll(
          /(?:^import |^import .* from |^} from |\bimport\()"((?:@[\w-]+\/)?\w[^"/]*)/gm,
        ),
      ])
      .map(([, specifier]) => specifier)
      .filter((specifier) => !isBuiltin(specifier));
    expect(imported).toContain("commander");
    expect(imported.filter((specifier) => !(specifier in dependencies))).toEqual([]);
    expect(Object.values(dependencies).filter((range) => !/^\d+\.\d+\.\d+$/.test(range))).toEqual([]);
  });

  test("assay gives its version, and scores a table", async () => {
    expect(await run("--version")).toBe(`${version}\n`);
    expect(JSON.parse(await run("score", "runs.csv", "--stat", "mean", "--json")).entries).toMatchObject([
      { entry: "b", rank: 1, score: 0.75 },
      { entry: "a", rank: 2, score: 0.5 },
    ]);
  });

  test.runIf(available("bubblewrap"))(
    "an agent is submitted, graded and ranked on the board's page",
    async () => {
      const starter = path.join(installed, "catalog/starter");
      await run("benchmark", "push", starter, "--tasks", "forecasting", "--as", "small");
      const agent = path.join(installed, "examples/agents/baseline");
      const { runs, tasks } = JSON.parse(
        await run("submit", agent, "--benchmark", "small", "--wait", "--json"),
      );
      // The baseline's score was measured in a checkout, so the installed data are the same.
      const graded = { status: "graded", score: expect.closeTo(tasks[0].baselineScore, 9) };
      expect(runs).toMatchObject([graded, graded, graded]);

      const board = await (await fetch(`${url}/api/v1/benchmarks/small/leaderboard`)).json();
      expect(board.entries).toMatchObject([{ entry: "hand-in-baseline", rank: 1, sandboxed: true }]);
      expect(await (await fetch(`${url}/benchmarks/small`)).text()).toContain("hand-in-baseline");
    },
  );

  test.each(["/", "/benchmarks/paperbench", "/sign-in", "/manual/agents"])(
    "%s is served, with its scripts and styles",
    async (page) => {
      const reply = await fetch(url + page);
      expect(reply.status).toBe(200);
      const assets = new Set((await reply.text()).match(/\/_next\/static\/[^"\\]+/g));
      expect([...assets].map((asset) => path.extname(asset))).toEqual(
        expect.arrayContaining([".js", ".css"]),
      );
      for (const asset of assets)
        expect((await fetch(url + asset, { method: "HEAD" })).status, asset).toBe(200);
    },
  );

  test("a strict program compiles against the client, and runs; its wrong calls do not compile", async () => {
    const program = path.join(home, "consumer.mts");
    writeFileSync(program, readFileSync(path.join(import.meta.dirname, "consumer.mts")));
    const tsc = path.join(ROOT, "node_modules/.bin/tsc");
    await succeed(home, tsc, [
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "--skipDefaultLibCheck",
      program,
    ]);
    const printed = await succeed(home, process.execPath, ["consumer.mjs", `${url}/`]);
    expect(JSON.parse(printed)).toEqual({ stat: "mean", refusal: [404, "not-found"] });
  });

  test("the data are in the working folder, and nothing was written into the package", async () => {
    expect((await portal.kill()).status).toBe(0);
    expect(readdirSync(path.join(work, "data"))).toContain("secrets.json");
    const written = filesIn(installed).filter(
      (file) => statSync(path.join(installed, file)).ctimeMs > installedAt + 1,
    );
    expect(written).toEqual([]);
  });
}
