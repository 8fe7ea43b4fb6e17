import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { available } from "./testing/available";
import { HurriedClock } from "./testing/clock";
import { Rig } from "./testing/rig";
import { WAIT } from "./testing/run";
import { until, withShortLimit } from "./testing/waiting";

const SECRET = "tok-91c4be07a3d65f28";
const GRANT = { models: [], keys: {}, variables: ["TOKEN"] };

/** Leaves 0.3 and a note to itself, and waits. On resuming it says what it finds, and leaves 0.9. */
const RESUMABLE = {
  agent: `echo 0.3 > /app/answer; echo noted > $ASSAY_LOGS/state; ${WAIT}`,
  manifest: {
    resume:
      'echo "resumed $ASSAY_RESUMED $ASSAY_SEED" $(cat /app/answer $ASSAY_LOGS/state); echo 0.9 > /app/answer',
  },
};
const RESUMED = "resumed 1 42 0.3 noted\n";

describe.runIf(available("bubblewrap"))("recovery", () => {
  let rig, portal;
  beforeEach(async () => {
    rig = await Rig.create({ ASSAY_GPUS: "none", ASSAY_CHECKPOINT_SEC: "86400" });
    portal = rig.portal;
    portal.secrets = { TOKEN: SECRET };
  });
  afterEach(() => rig.close());

  const start = () => rig.start({ clock: new HurriedClock() });

  /** The files of the last upload of that kind, by name. */
  async function saved(run, kind) {
    const dir = await run.unpack(kind);
    return Object.fromEntries(
      readdirSync(dir).map((name) => [name, readFileSync(path.join(dir, name), "utf8")]),
    );
  }

  test("a killed runner takes each attempt up at the step that it had reached", async () => {
    rig.variables.ASSAY_RUNNER_SLOTS = "6";
    await rig.spawn();
    const resumable = await rig.prepare({
      ...RESUMABLE,
      grant: GRANT,
      task: { assay: { setup: "echo 1 > made" } },
    });
    const [lapsed, rebooted] = [await rig.prepare(RESUMABLE), await rig.prepare(RESUMABLE)];
    const unsaved = await rig.prepare({
      agent: "echo ran $TOKEN | tee /app/said; echo 0.5 > /app/answer",
      grant: GRANT,
    });
    const ungraded = await rig.prepare({
      agent: "echo ran; echo 0.6 > /app/answer",
      task: { grader: `${WAIT}; cp answer /logs/verifier/reward.txt` },
    });
    const unstarted = await rig.prepare({ agent: "echo ran; echo 0.7 > /app/answer" });
    const on = (run, kind) => (call) => call.path.endsWith(`${run.request.attempt}/${kind}`);
    const held = [on(unsaved, "workspace"), on(unstarted, "agent"), on(resumable, "start")];
    portal.intercept = (call) => (held.some((is) => is(call)) ? 503 : undefined);
    const runs = [resumable, lapsed, rebooted, unsaved, ungraded, unstarted];
    for (const run of runs) expect(await run.send()).toBe(202);
    for (const run of [resumable, lapsed, rebooted]) await run.said("waiting");
    await ungraded.said("waiting", "grader");
    await until(() => held.every((is) => portal.calls.some(is)));
    await rig.stop("SIGKILL");

    writeFileSync(rebooted.kept("boot"), "another boot");
    let aboutLapsed = 503;
    portal.intercept = ({ event }) =>
      event?.data.attempt === lapsed.request.attempt ? aboutLapsed : undefined;
    await start();
    await until(() => ungraded.log("grader") === "waiting\nwaiting\n");
    const scratch = path.join(rig.dataDir, "runner/scratch/attempts", ungraded.request.attempt);
    writeFileSync(
      path.join(
        scratch,
        readdirSync(scratch).find((name) => name.endsWith("-workspace")),
        "go",
      ),
      "",
    );
    for (const run of [resumable, ungraded]) await run.ended();
    expect(readFileSync(lapsed.kept("workspace/answer"), "utf8")).toBe("0.3\n");
    aboutLapsed = 409;
    await rig.cleared();

    expect(runs.map((run) => [run.outcome.status, run.outcome.score, run.log()])).toEqual([
      ["graded", 0.9, `waiting\n${RESUMED}`],
      [undefined, undefined, "waiting\n"],
      ["infrastructure", undefined, "waiting\n"],
      ["graded", 0.5, "ran [secret TOKEN]\n"],
      ["graded", 0.6, "ran\n"],
      ["graded", 0.7, "ran\n"],
    ]);
    expect(lapsed.calls.filter(({ method }) => method === "PUT").map(({ path }) => path)).not.toContainEqual(
      expect.stringMatching(/workspace|checkpoint/),
    );
    expect(await saved(resumable, "start")).toEqual({ answer: "0.1\n", made: "1\n" });
    expect(resumable.steps).toEqual(["started", "resumed", "usage", "graded", "finished"]);
    expect((await saved(unsaved, "workspace")).said).toBe(`ran ${"*".repeat(SECRET.length)}\n`);
    for (const run of runs) {
      const sequences = run.all("log").map(({ sequence }) => sequence);
      expect(sequences).toEqual([...sequences.keys()]);
    }
  });

  test("a checkpoint is of one moment, and is scrubbed while the live files are left alone", async () => {
    rig.variables.ASSAY_CHECKPOINT_SEC = "5";
    await start();
    const count = "n=$((n + 1)); for f in /app/a $ASSAY_LOGS/b; do echo $n > $f.new; mv $f.new $f; done";
    const run = await rig.submit({
      ...RESUMABLE,
      // The other files take long enough to copy for an agent that was not frozen to count on.
      agent: `(cd /app; touch $(seq -f f%g 100)); echo $TOKEN | tee /app/key > $ASSAY_LOGS/key; until [ -e /app/go ]; do ${count}; done; [ "$(cat /app/key)" = $TOKEN ]`,
      grant: GRANT,
    });
    // Held back, so that the logs and the checkpoint that are read belong together.
    let pair;
    portal.intercept = async ({ path }) => {
      if (pair || !path.endsWith("/logs") || !run.label("checkpoint")?.logs) return;
      const [workspace, logs] = [await saved(run, "checkpoint"), await saved(run, "logs")];
      if (logs.b) pair = { workspace, logs };
    };
    const { workspace, logs } = await until(() => pair);
    run.release();
    expect(workspace.a - logs.b).toBeOneOf([0, 1]);
    expect([workspace.key, logs.key]).toEqual(Array(2).fill(`${"*".repeat(SECRET.length)}\n`));
    expect((await run.ended()).outcome).toMatchObject({ status: "graded", reason: "finished" });
    expect(await saved(run, "start")).toEqual({ answer: "0.1\n" });
  });

  test("a stopped runner saves a checkpoint, and another attempt goes on from it with the time that is left", async () => {
    await start();
    const links = `mkdir /app/bin; ln -s /bin/echo "/app/bin/it's $(echo out)"; ln -s "it's out" /app/bin/say`;
    const first = await (
      await rig.submit({ ...RESUMABLE, agent: `${links}; ${RESUMABLE.agent}` })
    ).said("waiting");
    await rig.stop();
    expect(first.all("finished")).toMatchObject([{ status: "infrastructure", stopped: true }]);
    expect(Number(first.label("checkpoint").usedSec)).toBe(first.all("usage").at(-1).usage.usedSec);

    await start();
    const resume = `/app/bin/say linked; ${RESUMABLE.manifest.resume}; tail -n 1 $ASSAY_INSTRUCTION; sleep 600`;
    const what = { ...RESUMABLE, manifest: { resume }, limits: { timeSec: 86_400, extends: "half-day" } };
    const { run: second } = await withShortLimit(
      async (leftSec) =>
        (await rig.resume(first, what, { cause: "extension", usedSec: 86_400 - leftSec })).ended(),
      (run) => run.log().includes("On this track"),
    );
    expect(second.outcome).toMatchObject({ status: "graded", score: 0.9, reason: "time-limit" });
    expect(second.log()).toContain(
      `linked\n${RESUMED}On this track the limits are: 86,400 seconds of work in all;`,
    );
    expect(second.all("usage").at(-1).usage.usedSec).toBeGreaterThanOrEqual(86_400);
  });

  test("a runner stopped while the portal is down keeps the work on disk, and goes on with it", async () => {
    await start();
    const run = await (await rig.submit(RESUMABLE)).said("waiting");
    await portal.close();
    await rig.stop();
    await portal.listen();
    await start();
    expect((await run.ended()).outcome).toMatchObject({ status: "graded", score: 0.9 });
    expect(run.log()).toBe(`waiting\n${RESUMED}`);
  });

  test("a draining runner asks for no more, and finishes what it holds", async () => {
    await start();
    const run = await (await rig.submit({ agent: WAIT })).said("waiting");
    const outcomeWhenDrained = rig.runner.drain().then(() => run.outcome);
    await until(() => portal.hellos.at(-1).draining);
    expect(portal.hellos.at(-1).slots).toBe(0);
    run.release();
    expect(await outcomeWhenDrained).toMatchObject({ status: "graded", reason: "finished" });
    expect(run.label("checkpoint")).toBeUndefined();
  });

  test("a run whose secret has been deleted waits for its lab, and its agent does not start", async () => {
    await start();
    portal.secrets = {};
    const run = await rig.run({ grant: GRANT });
    expect(run.steps).toEqual(["finished"]);
    expect(run.all("finished")).toMatchObject([{ needsLab: true, detail: expect.stringContaining("TOKEN") }]);
  });
});
