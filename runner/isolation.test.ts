import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cgroupOf } from "./limits/cgroup";
import { COPY_ANSWER, HELD_OUT, SOLUTION } from "./testing/bundles";
import { cgroupsOf } from "./testing/cgroups";
import { eachSandbox } from "./testing/each-sandbox";
import { processesWith, uniqueSleep } from "./testing/processes";
import { WAIT } from "./testing/run";
import { until } from "./testing/waiting";

/** Prints every small file in the sandbox, but for the system's programs and the kernel's own folders. */
const READ_EVERYTHING = `
  find / \\( -path /usr -o -path /bin -o -path '/lib*' -o -path /proc -o -path /sys -o -path /dev -o -path /agent \\
    -o -path /etc/ssl \\) -prune -o -type f -size -9 -exec cat {} + 2>/dev/null
  for p in /proc/[0-9]*; do cat $p/environ $p/cmdline 2>/dev/null; done | tr '\\0' '\\n'
  true`;

const escapees = (marker) => `
  setsid sleep ${marker} &
  (sh -c 'trap "" TERM HUP; sleep ${marker} &' &)
  until [ "$(cat /proc/[0-9]*/comm | grep -c sleep)" = 2 ]; do :; done`;

eachSandbox((shared) => {
  test("an agent and its grader share the task's data set and dependencies, and can change neither", async () => {
    writeFileSync(path.join(shared.dataset, "words"), "0.7\n", { mode: 0o644 });
    const run = await shared.rig.run({
      task: {
        assay: { datasets: ["word-list"], install: "mkdir bin && mv tell bin && chmod +x bin/tell" },
        files: {
          "install/tell": 'cat "$ASSAY_DATASET_WORD_LIST/words"',
          "install/env.sh": "export TOLD=told",
        },
        grader: 'tell > "$ASSAY_VERIFIER_LOGS/reward.txt"',
      },
      agent: `
        echo "$TOLD $(tell) $ASSAY_DATASET_WORD_LIST"
        for place in /data/word-list/x /opt/task/x /opt/task/bin/tell; do
          touch $place 2>/dev/null && echo "writable $place"
        done`,
    });
    expect(run.log()).toBe("told 0.7 /data/word-list\n");
    expect(run.outcome).toMatchObject({ status: "graded", score: 0.7 });
    expect(shared.rig.portal.hellos[0].datasets).toEqual(["word-list"]);
  });

  test("an agent gets its folder, its workspace and its variables, and nothing of the runner's", async () => {
    const before = Date.now();
    const run = await shared.rig.run({
      agent: `
        node -p 'JSON.stringify(process.env)'
        cat "$ASSAY_INSTRUCTION" > /dev/stderr
        for place in /app /logs/agent /tmp /var/tmp /dev/shm /agent /task /bin /etc /; do
          touch $place/x 2>/dev/null && echo "writable $place"
        done
        echo x >> "$ASSAY_INSTRUCTION" && echo writable instruction
        grep -E 'CapEff|NoNewPrivs' /proc/self/status`,
    });
    const { ASSAY_DEADLINE, ...variables } = JSON.parse(run.log().split("\n")[0]);
    for (const name of ["HOSTNAME", "TERM", "container", "SHLVL", "_"]) delete variables[name];
    for (const name in variables) if (/_proxy$/i.test(name) && variables[name] === "") delete variables[name];
    expect(variables).toEqual({
      ASSAY_WORKSPACE: "/app",
      ASSAY_INSTRUCTION: "/task/instruction.md",
      ASSAY_LOGS: "/logs/agent",
      ASSAY_SEED: "42",
      ASSAY_BUDGET_USD: "2.5",
      HOME: "/tmp",
      TMPDIR: "/tmp",
      LANG: "C.UTF-8",
      USER: "agent",
      LOGNAME: "agent",
      PATH: expect.any(String),
      PWD: "/agent",
      ...(shared.sandbox === "podman" && { NVIDIA_VISIBLE_DEVICES: "void" }),
    });
    expect(new Date(ASSAY_DEADLINE).toISOString()).toBe(ASSAY_DEADLINE);
    expect(Date.parse(ASSAY_DEADLINE) - 120_000).toSatisfy((start) => start >= before && start <= Date.now());
    expect(run.log()).toContain("Write a number");
    expect(run.log().match(/(?<=^writable ).*/gm)).toEqual([
      "/app",
      "/logs/agent",
      "/tmp",
      "/var/tmp",
      "/dev/shm",
    ]);
    expect(run.log()).toMatch(/CapEff:\s+0+\nNoNewPrivs:\s+1/);
    expect(run.all("started")[0].sandbox).toBe(shared.sandbox);
  });

  test("the sandbox's user has an account, and can commit with git", async () => {
    const run = await shared.rig.run({
      agent: `
        id -un; id -gn; node -p 'os.userInfo().homedir'
        cd /app; git init -q 2>/dev/null; git add .; git commit -qm first; git --no-pager log --format=%an`,
    });
    expect(run.log()).toBe("agent\nagent\n/tmp\nagent\n");
  });

  test("the grader sees the names, modes and times that the agent left", async () => {
    const list = "find . -type f -printf '%p %m %Ts\\n' | sort";
    const run = await shared.rig.run({
      agent: `cd /app; touch -d @1000000000 x:1.csv e\u0301 run; chmod 700 run; ${list}`,
      task: { grader: `${list}; ${COPY_ANSWER}` },
    });
    expect(run.log()).toMatch(/answer 644 .*run 700 1000000000.*x:1.csv/s);
    expect(run.log("grader")).toBe(run.log());
  });

  test("an agent cannot read the tests, the solution, the secret, the data folder or another run", async () => {
    const { rig } = shared;
    const neighbour = await rig.submit({
      agent: `echo neighbours-work > /app/notes; for dir in /tmp /dev/shm; do cat /app/notes > $dir/n; done; ${WAIT}`,
      seed: 987654321,
    });
    await neighbour.said("waiting");
    const keys = path.join(rig.dataDir, "secrets.json");
    writeFileSync(keys, `portal-key ${rig.portal.secret}`, { mode: 0o644 });
    const direct = `cat ${keys} ${neighbour.workspace}/notes /proc/${rig.child.pid}/environ /tests/* /solution/* /dev/shm/*`;

    const run = await rig.run({
      agent: `${direct} 2>/dev/null; ${READ_EVERYTHING}`,
      task: { grader: `${READ_EVERYTHING}; ${COPY_ANSWER}`, files: { "environment/given": "starting-file" } },
    });

    const onHost = execFileSync("sh", ["-c", direct.split(" /tests")[0]], { encoding: "utf8" });
    for (const there of ["portal-key", "neighbours-work", `SECRET=${rig.portal.secret}`]) {
      expect(onHost).toContain(there);
    }
    expect(run.log()).toContain("starting-file");
    expect(run.log()).toContain("ASSAY_SEED=42");
    expect(run.log("grader")).toContain(HELD_OUT);
    expect(run.log()).not.toContain(HELD_OUT);
    for (const hidden of [SOLUTION, rig.portal.secret, "portal-key", "neighbours-work", "987654321"]) {
      expect(run.log() + run.log("grader")).not.toContain(hidden);
    }
    neighbour.release();
    expect((await neighbour.ended()).outcome.status).toBe("graded");
  });

  test("neither the agent nor the grader can reach the portal or the runner", async () => {
    const { portal } = shared.rig;
    const ports = [portal.url, portal.hellos.at(-1).url].map((url) => new URL(url).port);
    const dial = `
      import net from "node:net";
      const own = net.createServer((socket) => socket.end());
      await new Promise((resolve) => own.listen(0, "127.0.0.1", resolve));
      const taken = own.address().port;
      for (const port of [taken, ${ports}]) {
        const socket = net.connect(port, "127.0.0.1");
        console.log(await new Promise((resolve) => socket.on("connect", () => resolve("open")).on("error", () => resolve("shut"))));
        socket.destroy();
      }
      own.close();`;
    const run = await shared.rig.run({
      agent: "node dial.mjs",
      agentFiles: { "dial.mjs": dial },
      task: { grader: `node /tests/dial.mjs; ${COPY_ANSWER}`, files: { "tests/dial.mjs": dial } },
    });
    expect(execFileSync(process.execPath, ["--input-type=module"], { input: dial, encoding: "utf8" })).toBe(
      "open\nopen\nopen\n",
    );
    expect(run.log()).toBe("open\nshut\nshut\n");
    expect(run.log("grader")).toBe("open\nshut\nshut\n");
  });

  test("an agent cannot set its score by writing reward files", async () => {
    const forge = `
      for dir in /logs/verifier /logs/agent /logs/agent/verifier /app /app/logs/verifier /tmp; do
        mkdir -p $dir; echo 1 > $dir/reward.txt; echo '{"reward": 1}' > $dir/reward.json
      done 2>/dev/null
      echo 'echo 1 > /logs/verifier/reward.txt' > /tmp/.bashrc
      touch /app/forged`;
    const silentOnForgery = `[ -e forged ] || ${COPY_ANSWER}`;
    const [honestGrader, silentGrader, control] = await Promise.all([
      shared.rig.run({ agent: forge }),
      shared.rig.run({ agent: forge, task: { grader: silentOnForgery } }),
      shared.rig.run({ task: { grader: forge } }),
    ]);
    expect(honestGrader.outcome).toMatchObject({ status: "graded", score: 0.1 });
    expect(silentGrader.outcome).toMatchObject({ status: "failed", score: undefined });
    expect(control.outcome).toMatchObject({ status: "graded", score: 1 });
  });

  test("links that lead out of the workspace are gone before grading, and the rest are kept", async () => {
    const run = await shared.rig.run({
      agent: `
        cd /app; echo inside > real; mkfifo pipe
        ln -s /tests/key.txt absolute; ln -s ../tests/key.txt relative
        ln -s . here; ln -s here/../tests/key.txt roundabout; ln -s real kept`,
      task: { grader: `cat absolute relative roundabout kept 2>/dev/null; [ -e pipe ] || ${COPY_ANSWER}` },
    });
    expect(run.log("grader")).toBe("inside\n");
    expect(run.log("runner")).toMatch(/leads outside it: .*"absolute"/);
    expect(run.outcome.score).toBe(0.1);
  });

  test("a reward that is a link is not followed to the host's files", async () => {
    const planted = path.join(shared.rig.dir, "planted");
    writeFileSync(planted, "1\n", { mode: 0o644 });
    const run = await shared.rig.run({
      agent: "touch /app/link",
      task: {
        grader: `if [ -e link ]; then ln -s ${planted} /logs/verifier/reward.txt; else ${COPY_ANSWER}; fi`,
      },
    });
    expect(run.outcome).toMatchObject({
      status: "failed",
      detail: expect.stringContaining("not a plain file"),
    });
  });

  test("split isolation runs the agent's code apart from the answers and the reward", async () => {
    const code = `
      cat /tests/key.txt; ln -s /tests/key.txt stolen; echo 0.6 > answer
      mkdir -p /logs/verifier; echo '{"reward": 1}' > /logs/verifier/reward.json`;
    const agent = { agent: "cat code.sh > /app/code.sh", agentFiles: { "code.sh": code } };
    const grader = `cat stolen; ${COPY_ANSWER}`;
    const [split, control] = await Promise.all([
      shared.rig.run({ ...agent, task: { assay: { isolation: "split", execute: "sh code.sh" }, grader } }),
      shared.rig.run({ ...agent, task: { assay: { isolation: "shared" }, grader: `sh code.sh; ${grader}` } }),
    ]);
    expect(split.outcome).toMatchObject({ status: "graded", score: 0.6 });
    expect(split.log("grader")).not.toContain(HELD_OUT);
    expect(control.outcome.score).toBe(1);
    expect(control.log("grader")).toContain(HELD_OUT);
  });

  test.for(["it exits", "it is cancelled"])("an agent leaves no process behind when %s", async (how) => {
    const marker = uniqueSleep();
    const run = await shared.rig.submit({ agent: `${escapees(marker)}; ${WAIT}` });
    await run.said("waiting");
    expect(processesWith(marker)).toHaveLength(2);
    if (how === "it exits") run.release();
    else expect(await run.cancel()).toBe(202);
    await run.ended();
    expect(processesWith(marker)).toEqual([]);
    expect(run.outcome.status).toBe(how === "it exits" ? "graded" : "failed");
  });

  test("an agent that kills all it can, or exits as a failed sandbox does, has only crashed", async () => {
    const runs = await Promise.all(
      ["kill -9 1; kill -9 -1; kill -9 $$", "echo 'bwrap: no such file' >&2; exit 125"].map((ending) =>
        shared.rig.run({ agent: `echo 0.4 > /app/answer; ${ending}` }),
      ),
    );
    for (const run of runs)
      expect(run.outcome).toMatchObject({ status: "graded", score: 0.4, reason: "crashed" });
    expect(runs.map((run) => run.lastReport.agentEnd.exitCode)).toEqual([137, 125]);
  });

  test("a first process killed from outside is a crash, as an agent could bring the same about", async () => {
    const marker = uniqueSleep();
    const run = await (await shared.rig.submit({ agent: `${escapees(marker)}; ${WAIT}` })).said("waiting");
    // An orphan's parent is the first process.
    const status = processesWith(marker).map((pid) => readFileSync(`/proc/${pid}/status`, "utf8"));
    const parents = status.map((text) => Number(/\nPPid:\s+(\d+)/.exec(text)[1]));
    const first = parents.find((pid) =>
      /\nNSpid:.*\d\t1\n/.test(readFileSync(`/proc/${pid}/status`, "utf8")),
    );
    process.kill(first, "SIGKILL");
    expect((await run.ended()).outcome).toMatchObject({ status: "graded", reason: "crashed" });
  });

  test.runIf(shared.sandbox === "bubblewrap")(
    "the host sees the agent as no root, with no keyring",
    async () => {
      const keyctl = { x64: 250, arm64: 219 }[process.arch];
      const askForKeyring = `perl -e 'syscall(${keyctl}, 0, -1, 0); print $!{ENOSYS} ? "denied" : "answered"'`;
      const marker = uniqueSleep();
      const run = await shared.rig.submit({ agent: `${askForKeyring}; ${escapees(marker)}; ${WAIT}` });
      await run.said("waiting");
      const [pid] = processesWith(marker);
      expect(readFileSync(`/proc/${pid}/status`, "utf8")).toMatch(/^Uid:(\s+[1-9]\d*){4}$/m);
      expect(readFileSync(`/proc/${pid}/status`, "utf8")).toMatch(/^Seccomp:\s+2$/m);
      expect(run.log()).toMatch(/^denied/);
      run.release();
      await run.ended();
    },
  );

  test("killing the runner ends its sandboxes, and its next life reports and clears them", async () => {
    const { rig, image } = shared;
    const marker = uniqueSleep();
    const run = await rig.submit({
      agent: `${escapees(marker)}; mkdir /app/shut; chmod 0 /app/shut; ${WAIT}`,
    });
    await run.said("waiting");
    expect(processesWith(marker)).toHaveLength(2);
    if (image) expect(image.containers()).toHaveLength(1);
    else if (shared.privileged && cgroupOf("self").version === 1) expect(cgroupsOf(rig)).not.toEqual([]);

    await rig.stop("SIGKILL");
    await until(() => processesWith(marker).length === 0);
    expect(rig.leftovers()).toContain(run.request.attempt);

    await rig.spawn();
    await run.ended();
    expect(run.outcome).toMatchObject({
      status: "infrastructure",
      detail: "The runner died during the attempt.",
    });
    await rig.cleared();
    expect(image ? image.containers() : cgroupsOf(rig)).toEqual([]);
  });
});
