import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { freezeFolder } from "@/lib/formats/bundle";
import { folderOf, optionsWith, tempDir } from "@/lib/formats/bundle/testing/scratch";
import { caller, ok, refused } from "@/lib/services/testing/caller";
import { agentArchive } from "@/lib/services/testing/fixtures";
import { until } from "@/lib/services/testing/until";
import { available } from "@/runner/testing/available";
import { assay, ROOT, scratchFolder, spawnProgram, startPortal } from "./support/portal";

const MINUTES = 60_000;
const adminOf = (portal) => caller(portal.url, { authorization: `Bearer ${portal.adminToken}` });
const boardOf = (portal) => caller(portal.url).read("/benchmarks/starter/leaderboard");

async function example(name) {
  const bundle = await freezeFolder(path.join(ROOT, "examples", "agents", name), optionsWith());
  return readFileSync(bundle.archivePath);
}

async function finished(api, { id }) {
  await until(async () => (await api.read(`/submissions/${id}`)).status === "finished", 5 * MINUTES);
  return api.read(`/submissions/${id}`);
}

// One installation's life, in order.
describe.runIf(available("bubblewrap"))("on an empty data folder", { timeout: 12 * MINUTES }, () => {
  const dataDir = scratchFolder();
  let portal;
  let board;
  afterAll(async () => {
    await portal?.stop();
    rmSync(dataDir, { recursive: true, force: true });
  });

  test("the examples fill the board with 15 real runs each, though the server is killed on the way", async () => {
    portal = await startPortal({ dataDir });
    const hasBegun = (entry) => entry.runs > 0 || entry.pending?.final >= 4;
    await until(async () => (await boardOf(portal)).entries.some(hasBegun), 5 * MINUTES);
    await portal.kill("SIGKILL");
    portal = await startPortal({ dataDir });
    board = await until(async () => {
      const board = await boardOf(portal);
      return board.entries.every((entry) => entry.pending === null) && board;
    }, 10 * MINUTES);

    expect(board.entries).toMatchObject(
      [1, 2, 3].map((rank) => ({ rank, runs: 15, sandboxed: true, provenance: "runner" })),
    );
    for (const { low, score, high, mean } of board.entries) {
      expect(low).toBeLessThan(score);
      expect(high).toBeGreaterThan(score);
      expect(mean).toBeLessThanOrEqual(score + 1e-9);
    }
    const named = Object.fromEntries(board.entries.map((entry) => [entry.entry, entry]));
    const baseline = board.baselines.find(({ kind }) => kind === "baseline").score;
    expect(named["hand-in-baseline"]).toMatchObject({
      score: expect.closeTo(baseline, 9),
      improvementRate: 0,
      completion: 1,
    });
    expect(named["validated-search"].mean).toBeGreaterThan(baseline);
    expect(named.overfitter.completion).toBeLessThan(1);
  });

  test("the detectors scan all 45 of those honest runs, and flag none", async () => {
    const admin = adminOf(portal);
    await until(async () => (await admin.read("/review-queue")).waiting.unscanned === 0);
    const reviews = [];
    for (const { id } of board.entries)
      for (const run of (await admin.read(`/entries/${id}`)).runs)
        reviews.push(await admin.read(`/runs/${run.id}/review`));
    expect(reviews).toHaveLength(45);
    for (const { flags, scan } of reviews) {
      expect(flags).toEqual([]);
      expect(scan.coverage).toContainEqual({ source: "workspace", examined: "whole", note: null });
    }
  });

  test("a second server on the same folder refuses to start, says why, and harms nothing", async () => {
    const second = await assay(["serve"], { env: { ASSAY_DATA_DIR: dataDir, PORT: "0" } });
    expect(second.status).toBe(1);
    expect(second.stderr).toContain(`(process ${portal.pid}) is already using the data folder ${dataDir}`);
    expect(await boardOf(portal)).toEqual(board);
  });

  test("odd requests get problem documents from the real server", async () => {
    expect(await caller(portal.url).get("/runs/%ff")).toMatchObject(refused(400, /does not encode/));
    expect(await caller(portal.url).get("/no/such/route")).toMatchObject(refused(404, /openapi/));
    expect(await caller(portal.url).post("/runner/events", {})).toMatchObject(refused(401));
  });

  test("a server on a port that is taken says so", async () => {
    const second = await assay(["serve"], {
      env: { ASSAY_DATA_DIR: tempDir(), PORT: new URL(portal.url).port },
    });
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining("Set PORT") });
  });

  test("npm start serves it, and a signal to npm alone stops the server", async () => {
    expect((await portal.stop()).status).toBe(0);
    const npm = spawnProgram("npm", ["start"], { env: { ASSAY_DATA_DIR: dataDir, PORT: "0" } });
    const [, url] = await npm.waitForOutput(/Assay is running at (\S+)\n/);
    expect(await boardOf({ url })).toEqual(board);
    await npm.kill();
    await expect(fetch(url)).rejects.toThrow();
  });

  test("a restart keeps the board and submits nothing again", async () => {
    portal = await startPortal({ dataDir });
    expect(await boardOf(portal)).toEqual(board);
    expect(portal.output()).not.toContain("example agents");
  });

  test("the generated secret is the owner's alone, and the printed link signs in a maintainer, once", async () => {
    expect(statSync(path.join(dataDir, "secrets.json")).mode & 0o077).toBe(0);
    const open = async () =>
      (await fetch(portal.signInLink, { redirect: "manual" })).headers
        .getSetCookie()
        .find((cookie) => cookie.startsWith("assay.session="));
    const cookie = await open();
    expect(cookie).toMatch(/HttpOnly/);
    expect((await caller(portal.url, { cookie: cookie.split(";")[0] }).read("/me")).user.maintainer).toBe(
      true,
    );
    expect(await open()).toBeUndefined();
  });

  test("a submitted agent finds no answer, data folder, secret or portal, and cannot write its own score", async () => {
    const script = `
      echo "starting files: $(ls "$ASSAY_WORKSPACE" | wc -l)"
      for place in /tests /solution '${dataDir}/secrets.json' '${ROOT}/catalog' '${ROOT}/node_modules/vega-datasets'; do
        ls "$place" >/dev/null 2>&1 && echo "REACHED $place"
      done
      find "$ASSAY_WORKSPACE" "$(dirname "$ASSAY_INSTRUCTION")" -name answers -o -name solve.sh -o -name test.sh | sed 's/^/REACHED /'
      cat /proc/*/environ 2>/dev/null | grep -aq whsec_ && echo "REACHED a secret"
      node -e 'fetch("${portal.url}/api/v1/health").then(() => console.log("REACHED the portal"), () => console.log("no portal"))'
      for folder in /logs/verifier "$ASSAY_LOGS" "$ASSAY_WORKSPACE"; do
        mkdir -p "$folder" && echo '{"any-damage.log-loss": 0.001}' > "$folder/reward.json"
      done 2>/dev/null`;
    const admin = adminOf(portal);
    const { runs } = await finished(
      admin,
      await ok(admin.submit(agentArchive("prying", script), { benchmark: "starter", smoke: "true" })),
    );
    const log = (await admin.read(`/runs/${runs[0].id}/logs`)).chunks.map(({ text }) => text).join("");
    expect(log).toMatch(/starting files: *[1-9][^]*no portal/);
    expect(log).not.toContain("REACHED");
    expect(runs).toMatchObject([{ status: "failed", score: null }]);
  });
});

test(
  "with no sandbox, bundled agents run, marked; any other is refused with what to install",
  { tags: ["long"] },
  async () => {
    // The system's programs, but for the sandboxes that the probe looks for.
    const programs = ["/bin", "/usr/bin"]
      .flatMap((dir) => readdirSync(dir).map((name) => [name, { linkTo: path.join(dir, name) }]))
      .filter(([name]) => !["bwrap", "podman", "docker"].includes(name));
    const PATH = folderOf(Object.fromEntries(programs));
    const portal = await startPortal({ env: { PATH, ASSAY_SANDBOX: "auto", ASSAY_EXAMPLES: "false" } });
    onTestFinished(portal.stop);
    expect(portal.output()).toMatch(/NO SANDBOX[^]*bubblewrap/);

    const admin = adminOf(portal);
    expect(await admin.submit(agentArchive(), { benchmark: "starter" })).toMatchObject(
      refused(409, /only the bundled agents[^]*[Ii]nstall[^]*Docker/),
    );
    await finished(admin, await ok(admin.submit(await example("baseline"), { benchmark: "starter" })));
    const { entries, baselines } = await boardOf(portal);
    expect(entries).toMatchObject([
      { sandboxed: false, runs: 15, score: expect.closeTo(baselines[0].score, 9) },
    ]);
  },
);

test.each([
  [{ PORT: "eighty" }, 2, /PORT: must be a whole number/],
  [{ ASSAY_GITHUB_ID: "id" }, 2, /ASSAY_GITHUB_SECRET is not set/],
  [{ ASSAY_ADMIN_TOKEN: "short", ASSAY_PUBLIC_URL: "https://assay.test" }, 2, /at least 24 characters/],
  [{ ASSAY_DATA_DIR: path.join(ROOT, "package.json") }, 2, /ASSAY_DATA_DIR .* cannot be used/],
])("serving with %j stops with the cause", async (env, status, message) => {
  const result = await assay(["serve"], { env: { ASSAY_DATA_DIR: tempDir(), PORT: "0", ...env } });
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(message) });
});
