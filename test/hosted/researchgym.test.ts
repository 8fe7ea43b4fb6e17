import { execFile } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { grades } from "@/lib/db";
import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { openHosted } from "@/lib/formats/checkouts/hosted";
import { loadCatalog } from "@/lib/server/catalog";
import { ownPath } from "@/lib/server/root";
import { ok } from "@/lib/services/testing/caller";
import { agentFiles } from "@/lib/services/testing/fixtures";
import { usePortal } from "@/lib/services/testing/portal";
import { pushFolder } from "@/lib/services/testing/push";
import { realRunner } from "@/lib/services/testing/real-runner";

const HOUR_MS = 3_600_000;
vi.setConfig({ testTimeout: HOUR_MS });

const { ASSAY_RESEARCHGYM: checkout, ASSAY_PIP_INDEX, ASSAY_PRIVATE_HOSTS } = process.env;
const own = (name) => readFileSync(path.join(import.meta.dirname, "researchgym", name), "utf8");

/** The catalog, with tracks that a machine with no GPU can serve, and one run a task. */
function catalogForCpu() {
  const catalog = tempDir();
  const folder = path.join(catalog, "researchgym");
  cpSync(ownPath("catalog", "researchgym"), folder, { recursive: true });
  const edit = (name, from, to) =>
    writeFileSync(
      path.join(folder, name),
      readFileSync(path.join(folder, name), "utf8").replaceAll(from, to),
    );
  edit("hosting/tracks.toml", "gpus = 1", "gpus = 0");
  edit("hosting/tracks.toml", "disk_mb = 204_800", "disk_mb = 2048");
  edit("benchmark.toml", "runs_per_task = 3", "runs_per_task = 1");
  return { catalog, edit, hosting: path.join(folder, "hosting") };
}

const counting = (from, count) => Array.from({ length: count }, (_, at) => from + at);
const pairs = (from) => counting(from, 6).flatMap((value) => [value + 0.5, value]);

/** What made-up.py logs, in the catalog's order of sub-tasks and metrics. */
const MADE_UP = {
  "continual-learning": [2, 12, 22, 32, 42, 52].map((acc) => [acc, acc + 5]),
  "materials-tokenization": [
    ...counting(60, 7).map((micro) => [micro, micro + 10]),
    [19, 17, 11, 12, 13, 14],
    [19, 17, 21, 22, 23, 24],
    counting(31, 4),
    counting(41, 4),
    [50, 51],
  ],
  "cross-modal-retrieval": [
    [...counting(0.5, 16), 8],
    [...counting(20.5, 16), 28],
    [...counting(0, 15), 7],
    [...counting(20, 15), 27],
    [...pairs(70), 72.75],
    [...pairs(60), 62.75],
    [(35 + 60.5) / 2, 30, 40, 35],
  ],
  "time-series-explanation": [
    ...counting(0, 5).map((at) => [at + 0.25, at + 0.5]),
    [5.1, 5.2, 5.3],
    [6.1, 6.2, 6.3],
  ],
  "improving-replay-buffers": counting(1, 9).map((at) => [100 * at]),
};

describe.skipIf(!checkout)("a checkout of ResearchGym, which ASSAY_RESEARCHGYM must name", () => {
  const portal = usePortal();

  async function host(catalog, task) {
    await pushFolder(portal, checkout, { catalog, tasks: [task], withoutDatasets: ["all"] });
    await realRunner(portal, { ASSAY_PIP_INDEX, ASSAY_PRIVATE_HOSTS });
    const lab = await portal.lab("a");
    return async (name, script, track = "12h") => {
      const archive = tarGz({ ...agentFiles(name, script), "made-up.py": own("made-up.py") });
      const { id } = await ok(lab.submit(archive, { benchmark: "researchgym", track }));
      const run = await vi.waitUntil(
        async () => {
          const [run] = (await lab.read(`/submissions/${id}`)).runs;
          return ["graded", "failed", "infrastructure"].includes(run.status) && run;
        },
        { timeout: HOUR_MS, interval: 1000 },
      );
      const log = String(await lab.read(`/runs/${run.id}/logs/download`));
      const grade = (await portal.ctx.db.select().from(grades)).find(({ runId }) => runId === run.id);
      return { ...(await lab.read(`/runs/${run.id}`)), log, results: grade?.results };
    };
  }

  test("the command pushes all five tasks, and the published rows keep their scores", async () => {
    await loadCatalog(portal.ctx, ownPath("catalog"));
    const scores = async () => {
      const { entries } = await portal.visitor.read("/benchmarks/researchgym/leaderboard?stat=mean");
      return entries.map(({ entry, score, rank }) => ({ entry, score, rank }));
    };
    const published = await scores();
    expect(published.filter(({ rank }) => rank !== null)).toHaveLength(5);
    const ASSAY_TOKEN = portal.maintainer.headers.authorization.replace("Bearer ", "");
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      ["--import", "tsx", ownPath("cli", "main.ts"), "benchmark", "push", checkout],
      { env: { ...process.env, ASSAY_URL: portal.url, ASSAY_TOKEN } },
    );
    expect(stdout).toContain("5 now runnable");
    expect(stderr).toContain("ASSAY_DATASETS lists pam");
    expect(await scores()).toEqual(published);
    const { runs } = await ok(portal.maintainer.submit(undefined, { benchmark: "researchgym" }));
    expect(runs).toHaveLength(15);
  });

  test.each(Object.keys(MADE_UP))("the grader of %s", async (task) => {
    // The graders import only these two, of the gigabytes that the tasks ask for.
    const { catalog, edit, hosting } = catalogForCpu();
    const needed = { "materials-tokenization": "pandas", "cross-modal-retrieval": "pyyaml" }[task] ?? "pip";
    edit("hosting/common/install/steps.sh", "--requirement wanted.txt", needed);
    rmSync(path.join(hosting, "improving-replay-buffers/install"), { recursive: true });
    const evaluate = await host(catalog, task);
    const hint = readFileSync(path.join(checkout, "tasks/test", task, "idea_hint.txt"), "utf8").slice(0, 60);
    const logging = (name) => `cat "$ASSAY_INSTRUCTION"; cd /app; python3 /agent/made-up.py ${name}`;

    const empty = await evaluate(
      "edits-its-grader",
      `cat "$ASSAY_INSTRUCTION" /app/*.txt /app/*.yaml; for f in /app/grading/*; do echo 'exit 9' > $f; done`,
    );
    expect(empty, empty.log).toMatchObject({ status: "failed", score: null, results: undefined });
    expect(empty.attempts).toMatchObject([{ detail: expect.stringContaining("no valid result") }]);
    expect(empty.log).not.toContain(hint);

    expect(JSON.stringify(await portal.visitor.read(`/benchmarks/researchgym/tasks/${task}`))).not.toContain(
      hint,
    );

    const full = await evaluate("made-up", logging(task), "12h-hint");
    expect(full.status, full.log).toBe("graded");
    expect(full.log).toContain(hint);
    const { subtasks } = (await openHosted(catalog, "researchgym")).tasks.find(
      ({ slug }) => slug === task,
    ).spec;
    expect(
      subtasks.map(({ slug, metrics }) => metrics.map((metric) => full.results[slug][metric.slug])),
    ).toEqual(MADE_UP[task].map((values) => values.map((value) => expect.closeTo(value, 9))));

    if (task === "cross-modal-retrieval") {
      const { results, score } = await evaluate("flickr-alone", logging("flickr-alone"));
      expect(results["qgs-blip-base"]).toMatchObject({ "base2flickr-t2ir-1": 60, avg: null });
      expect(score).toBeCloseTo((60 / 70.3 + 47.75 / 63.35) / 2, 9);
    }
    if (task === "improving-replay-buffers") {
      expect((await evaluate("pixels-alone", logging("pixels-alone"))).results).toMatchObject({
        "dmc-pixel-cheetah-run": { "average-return": 100 },
        "dmc-state-cheetah-run": { "average-return": null },
      });
    }
  });

  test("State is trained and explained with the task's real dependencies, and reaches the board", async () => {
    const evaluate = await host(catalogForCpu().catalog, "time-series-explanation");
    const replaces = `pip install --quiet six==1.16.0 && python -c 'import six; print("six is", six.__version__)'`;
    const run = await evaluate("occlusion", `${replaces}\n${own("state.sh")}`);
    expect(run.status, run.log.slice(-5000)).toBe("graded");
    console.log(JSON.stringify({ state: run.results.state, timings: run.attempts[0].timings }));
    expect(run.log).toContain("six is 1.16.0");

    const row = /^.*,Average,your_method,.*$/m.exec(run.log)[0].split(",").map(Number);
    expect(run.results.state).toEqual({ cpd: row[7], aup: row[9], aur: row[10] });
    // The task is scored on PAM alone, so State counts only towards completion.
    const { entries } = await portal.visitor.read("/benchmarks/researchgym/leaderboard?stat=mean");
    expect(entries).toMatchObject([{ score: 0, completion: expect.closeTo(1 / 7, 9) }]);
    expect(entries[0].tasks[0].subtasks).toContainEqual(
      expect.objectContaining({ subtask: "state", completion: 1 }),
    );
  });
});
