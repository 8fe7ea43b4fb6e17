import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCommand } from "@/cli/testing/run-command";
import { createApi } from "@/lib/client/api";
import { proposeCheckout } from "@/lib/client/propose";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { loadCatalog } from "@/lib/server/catalog";
import { available } from "@/runner/testing/available";
import { ok } from "../testing/caller";
import { agentArchive, taskFiles } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { benchmarkFolder, pushFolder } from "../testing/push";
import { realRunner } from "../testing/real-runner";
import { scriptedRunner } from "../testing/scripted-runner";
import { until } from "../testing/until";
import { withGrader } from "./testing/scene";

const portal = usePortal();

async function propose(tasks, options = {}) {
  const { token } = portal.maintainer;
  const places = { dir: benchmarkFolder(tasks), scratch: tempDir(), catalog: tempDir() };
  return (await proposeCheckout(createApi({ url: portal.url, token }), places, options, () => {})).correction;
}

const board = async () =>
  (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries.map((row) => [
    row.entry,
    row.rank,
    row.score,
  ]);
const newest = async () => (await portal.visitor.read("/benchmarks/bench/editions")).items[0];

async function enter(value) {
  const runner = await scriptedRunner(portal);
  await ok((await portal.lab("a")).submit());
  await runner.complete(value);
}

test.runIf(available("bubblewrap"))(
  "from the command line, a real runner regrades the saved workspaces, and then runs the agents again",
  async () => {
    vi.stubEnv("ASSAY_URL", portal.url);
    vi.stubEnv("ASSAY_TOKEN", portal.maintainer.token);
    onTestFinished(() => vi.unstubAllEnvs());
    const assay = async (...args) => (await runCommand("benchmark", ...args)).stdout;
    const proposing = (only) => assay("push", benchmarkFolder({ only }), "--propose", "--wait");
    const applyOf = (preview) => /To apply it: assay benchmark (.*) --note/.exec(preview)[1].split(" ");
    const ranked = () => until(async () => (await board()).every(([, rank]) => rank !== null));

    await pushFolder(portal, benchmarkFolder({ only: taskFiles() }));
    await realRunner(portal);
    const lab = await portal.lab("a");
    for (const [name, script] of [
      ["low", "echo 0.25"],
      ["high", 'cat "$ASSAY_WORKSPACE/tip" || echo 0.75'],
    ])
      await ok(lab.submit(agentArchive(name, `(${script}) > "$ASSAY_WORKSPACE/answer"`)));
    await ranked();

    const grader = `read -r a < "$ASSAY_WORKSPACE/answer"; echo "0.$((100 - \${a#0.}))" > "$ASSAY_VERIFIER_LOGS/reward.txt"`;
    const mended = { ...taskFiles(), "tests/test.sh": grader };
    const regrade = await proposing(mended);
    expect(regrade).toMatch(/2 → 1 +low +a +0.250 → 0.750\n1 → 2 +high +a +0.750 → 0.250/);
    expect(await assay(...applyOf(regrade), "--note", "It is a loss.")).toContain("edition 2");
    expect(await board()).toEqual([
      ["low", 1, 0.75],
      ["high", 2, 0.25],
    ]);
    expect((await pushFolder(portal, benchmarkFolder({ only: mended }))).changed).toBe(false);

    const [, , unwanted] = applyOf(await proposing({ ...mended, "hint.md": "Think." }));
    expect(await assay("correction", "list")).toMatch(new RegExp(`${unwanted} .* only \\(rerun\\)`));
    expect(await assay("correction", "discard", unwanted)).toContain("The board is as it was.");

    const rerun = await proposing({ ...mended, "environment/tip": "0.10" });
    expect(rerun).toMatch(/Runs +2 run again/);
    await assay(...applyOf(rerun), "--note", "It lacked a file.");
    await ranked();
    expect(await board()).toEqual([
      ["high", 1, 0.9],
      ["low", 2, 0.75],
    ]);
  },
);

test("a folder proposes what differs from the board, and --tasks retires nothing", async () => {
  await pushFolder(portal, benchmarkFolder({ only: taskFiles(), other: taskFiles(), same: taskFiles() }));
  const next = { only: withGrader("new"), same: taskFiles(), third: taskFiles() };
  const kinds = ({ changes }) => changes.map(({ task, kind }) => `${task} ${kind}`);
  expect(kinds(await propose(next))).toEqual(["only regrade", "third added", "other retired"]);
  expect(kinds(await propose(next, { tasks: ["only"], remedy: "rerun" }))).toEqual(["only rerun"]);
});

test("a forced push leaves a public note, its own if it is given none", async () => {
  await pushFolder(portal, benchmarkFolder({ only: taskFiles() }));
  await enter(0.8);
  await pushFolder(portal, benchmarkFolder({ only: withGrader("new") }), { force: true });
  expect(await board()).toEqual([["probe", null, null]]);
  expect(await newest()).toMatchObject({
    source: "push",
    note: expect.stringMatching(/"only" do not count/),
  });
  await pushFolder(portal, benchmarkFolder({ only: taskFiles() }), { note: "Put back." });
  expect(await newest()).toMatchObject({ number: 3, note: "Put back." });
  expect(await board()).toEqual([["probe", 1, 0.8]]);
});

test("an upgrade keeps the runs of a catalog task that needs only a rescore, and says what it changed", async () => {
  const load = (only) => loadCatalog(portal.ctx, path.dirname(benchmarkFolder({ only })));
  await load(taskFiles());
  await enter(0.8);
  const licensed = taskFiles({ assay: { license: "MIT" } });
  await load(licensed);
  expect(await board()).toEqual([["probe", 1, 0.8]]);
  expect(await newest()).toMatchObject({ number: 2, source: "catalog", changes: [{ kind: "rescore" }] });
  await load(withGrader("new", licensed));
  expect(await board()).toEqual([["probe", null, null]]);
  expect((await newest()).note).toMatch(/new release.*"only" do not count/);
});
