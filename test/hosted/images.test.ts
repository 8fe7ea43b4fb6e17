import { readFileSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { WORKSPACE_LIMITS } from "@/lib/contracts/bundle-limits";
import { freezeWorkspace } from "@/lib/formats/bundle";
import { tempDir } from "@/lib/formats/bundle/testing/scratch";
import { available } from "@/runner/testing/available";
import { IMAGE, importImage } from "@/runner/testing/image";
import { processesWith, uniqueSleep } from "@/runner/testing/processes";
import { Rig } from "@/runner/testing/rig";
import { until } from "@/runner/testing/waiting";

const containing = (text) => expect.stringContaining(text);
const building = (lines, { assay, files, ...rest } = {}) => ({
  assay: { isolation: "shared", ...assay },
  files: { "environment/Dockerfile": `FROM ${IMAGE}\nWORKDIR /app\nCOPY answer .\n${lines}`, ...files },
  ...rest,
});

/** These start many containers, which is why they are not in `npm test`. */
describe.runIf(available("podman"))("tasks' images under Podman", () => {
  let image, rig;
  const built = () => image.names().filter((name) => name.includes("assay-task"));
  beforeAll(async () => {
    image = importImage();
    const settings = { ASSAY_SANDBOX: "podman", ASSAY_BUILD_NETWORK: "none", ASSAY_IMAGE_CACHE_MB: "0" };
    rig = await Rig.create({ ...image.variables, ...settings });
    await rig.spawn();
  });
  afterAll(() => rig?.close().finally(() => image.remove()));

  test("a build that fails or takes too long is our fault, and leaves nothing behind", async () => {
    const failed = await rig.run({ task: building("RUN echo no such package; exit 7") });
    expect(failed.outcome).toMatchObject({
      status: "infrastructure",
      detail: containing("failed with code"),
    });
    expect(failed.log("grader")).toContain("no such package\n");

    const sleep = uniqueSleep();
    const toml = { environment: { build_timeout_sec: 10 } };
    const slow = await rig.run({ task: building(`RUN sleep ${sleep}`, { toml }) });
    expect(slow.outcome).toMatchObject({ status: "infrastructure", detail: containing("build_timeout_sec") });
    await until(() => processesWith(sleep).length === 0);
    expect([...built(), ...image.containers()]).toEqual([]);
  });

  test("runs that want one image build it once, and the next build removes it", async () => {
    const runs = await Promise.all([1, 2].map(() => rig.run({ task: building("RUN echo once") })));
    expect(runs.map((run) => run.outcome.score)).toEqual([0.1, 0.1]);
    expect(runs.filter((run) => run.log("grader").includes("once"))).toHaveLength(1);
    const before = built();
    const changed = await rig.run({
      task: building("RUN echo once", { files: { "environment/answer": "0.2" } }),
    });
    expect(changed.outcome.score).toBe(0.2);
    expect(built().filter((name) => before.includes(name))).toEqual([]);
  });

  test("what is written outside the workspace counts against the disk limit", async () => {
    const agent = "for n in 1 2 3; do head -c 4000000 /dev/zero > /$n; done; sleep 600";
    const run = await rig.run({ agent, task: building(""), limits: { diskMb: 8 } });
    expect(run.outcome).toMatchObject({ status: "graded", reason: "disk-limit" });
  });

  test("a retry grades the agent's container, or nothing", async () => {
    const grader = "echo grading; [ -e again ] || sleep 600; cat /note > /logs/verifier/reward.txt";
    const what = { task: building("", { grader, assay: { inspects: "container" } }) };
    const first = await (await rig.submit({ ...what, agent: "echo 1 > /note" })).said("grading", "grader");
    await first.cancel();
    await first.ended();

    const dir = tempDir();
    writeFileSync(`${dir}/again`, "");
    const saved = await freezeWorkspace(dir, { scratchDir: tempDir(), limits: WORKSPACE_LIMITS });
    async function gradeOnly(run) {
      const retry = await rig.prepare({ ...what, run, workspace: saved.hash });
      retry.serve("workspace", readFileSync(saved.archivePath));
      await retry.send();
      return (await retry.ended()).outcome;
    }
    expect(await gradeOnly(first.request.run)).toMatchObject({ status: "graded", score: 1 });
    expect(await gradeOnly(crypto.randomUUID())).toMatchObject({
      status: "infrastructure",
      detail: expect.stringContaining("this runner does not have it"),
    });
    expect(image.containers()).toEqual([]);
    expect(image.names().filter((name) => name.includes("assay-left"))).toEqual([]);
  });

  test("an agent that leaves its container with no shell has failed", async () => {
    const run = await rig.run({
      agent: "rm /bin/sh",
      task: building("", { assay: { inspects: "container" } }),
    });
    expect(run.outcome).toMatchObject({ status: "failed", detail: containing("does not start") });
  });

  test("an agent is lent Node, may not bring an image, and does not see the workspace in its set-up", async () => {
    const task = building("RUN rm /bin/node");
    const run = await rig.run({
      task,
      manifest: { setup: "ls /app/* > seen; node -p 6*7 >> seen" },
      agent: "cat seen",
    });
    expect(run.log()).toBe("42\n");
    const own = await rig.run({ task, manifest: { image: `example.org/a@sha256:${"0".repeat(64)}` } });
    expect(own.outcome).toMatchObject({ status: "failed", detail: containing("an environment of its own") });
  });

  test("an image with another USER, or a task with root = false, is read-only", async () => {
    for (const task of [building("USER 1234"), building("", { assay: { root: false } })]) {
      const run = await rig.run({ task, agent: "touch /bin/new || echo 1 > /app/answer" });
      expect(run.outcome.score).toBe(1);
    }
  });

  test("a docker_image stands for its Dockerfile, and with none gets environment/ in its working folder", async () => {
    const toml = { environment: { docker_image: IMAGE, workdir: "/srv" } };
    const agent = 'ls "$ASSAY_WORKSPACE"; touch /bin/new && echo 1 > /srv/answer';
    const beside = await rig.run({ agent, task: building("RUN exit 1", { toml }) });
    const alone = await rig.run({ agent, task: { toml, assay: { root: true } } });
    expect([beside, alone].map((run) => [run.outcome.score, run.log()])).toEqual([
      [1, ""],
      [1, "answer\n"],
    ]);

    await rig.run({ task: building("") });
    const [other] = built();
    const task = { toml, assay: { root: true, setup: "echo 0.3 > /srv/answer" } };
    const own = await rig.run({
      agent: `${agent} || echo 0.5 > /srv/answer`,
      manifest: { image: other },
      privateSource: true,
      task,
    });
    expect(own.outcome).toMatchObject({ status: "graded", score: 0.5 });
  });

  test.runIf(available("bubblewrap"))(
    "bubblewrap gives the files and variables that a build gives",
    async () => {
      const lines = `ENV WHERE=/srv/data SAID="two  words"
      COPY d $WHERE
      COPY --chmod=700 ["a b.txt", "renamed"]
      WORKDIR inner
      COPY *.txt d/e ./
      ADD answer /opt/one
      COPY . all/`;
      const names = ["a b.txt", "c.txt", "hidden.txt", "d/e/f", "d/g.sh"];
      const files = Object.fromEntries(names.map((name) => [`environment/${name}`, name]));
      const what = {
        task: building(lines, { files: { ...files, "environment/.dockerignore": "hidden*\n**/g.sh" } }),
        agent: `echo "$SAID $ASSAY_WORKDIR"; find /app $WHERE /opt/one -mindepth 0 -printf '%p %y %m\\n' | sort`,
      };
      const other = await Rig.create();
      await other.spawn();
      const [copied, made] = await Promise.all([other.run(what).finally(() => other.close()), rig.run(what)]);
      expect(made.log()).toContain("/app/inner/all/d/e/f f 644");
      expect(copied.log()).toBe(made.log());
    },
  );
});
