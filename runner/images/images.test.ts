import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { available } from "../testing/available";
import { IMAGE, importImage } from "../testing/image";
import { Rig } from "../testing/rig";

const DOCKERFILE = `FROM python:3.10-slim
WORKDIR /work
COPY answer .
RUN mkdir /tmp /opt && echo built > /opt/state && ln -s /bin/sh shell && echo made-$((6 * 7))
ENV GREETING=hello
`;

const task = (grader, assay = {}, toml = {}) => ({
  grader: `#!/bin/bash\n${grader}`,
  assay: { isolation: "shared", ...assay },
  toml,
  files: { "environment/Dockerfile": DOCKERFILE },
});

describe.runIf(available("podman"))("a Dockerfile under Podman", () => {
  let image, rig;
  beforeAll(async () => {
    image = importImage();
    rig = await Rig.create({
      ...image.variables,
      ASSAY_SANDBOX: "podman",
      ASSAY_BUILD_NETWORK: "none",
      ASSAY_IMAGE_SUBSTITUTES: `docker.io/library/python:3.10-slim=${IMAGE}`,
      ASSAY_PRIVATE_HOSTS: "127.0.0.1",
    });
    await rig.spawn();
  });
  afterAll(() => rig?.close().finally(() => image.remove()));

  test("it is built, its task runs as root in it, and only the workspace reaches the tests", async () => {
    const site = await listenOnLoopback((_, response) => response.end("a tool"));
    onTestFinished(site.close);
    const { host } = new URL(site.url);
    const grader = `
      exec 3<>/dev/tcp/127.0.0.1/7072; printf 'GET http://${host}/ HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3
      echo "; $PWD $(cat /opt/state) $ONLY_HERE $(./shell -c 'cat alias')"
      touch /tests/cache && cat answer > /logs/verifier/reward.txt; echo '{' > /logs/verifier/ctrf.json`;
    const run = await rig.run({
      agent: `cd "$ASSAY_WORKSPACE"; echo "$(id -u) $PWD $GREETING $(cat answer) [$ONLY_HERE$http_proxy]"
        grep CapBnd /proc/self/status; head -1 /proc/self/uid_map
        echo changed > /opt/state && echo 1 > answer && ln -s /work/answer alias`,
      task: task(
        grader,
        { grading_network: [host] },
        { verifier: { env: { ONLY_HERE: "${HOME:-set}" } }, environment: { allow_internet: false } },
      ),
      limits: { network: "open" },
    });

    expect(run.outcome).toMatchObject({ status: "graded", score: 1 });
    expect([run.log("setup"), run.log("grader")]).toEqual(["", expect.stringContaining("made-42")]);
    expect(run.log()).toMatch(/^0 \/work hello 0.1 \[]\nCapBnd:\s+0+fb\n\s*0\s+[1-9]/);
    expect(run.log("grader")).toMatch(/a tool[^]*; \/work built set 1\n[^]*The tests are not listed/);
    expect(run.all("graded")[0].notes).toEqual({
      substitutes: [{ wanted: "python:3.10-slim", used: IMAGE }],
    });
  });

  test("it is not built again, and tests that inspect the container get the agent's", async () => {
    const grader = `[ "$(cat /opt/state /tmp/note)" = changedleft ] && [ ! -e /tests/planted ]
      echo $((! $?)) > /logs/verifier/reward.txt`;
    const agent = `printf changed > /opt/state; printf left > /tmp/note
      touch /tests/planted; echo '{"reward": 0.5}' > /logs/verifier/reward.json`;
    const run = await rig.run({ agent, task: task(grader, { inspects: "container" }) });
    expect(run.log("runner")).toContain("built for an earlier run");
    expect(run.outcome).toMatchObject({ status: "graded", score: 1 });
  });
});
