import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { stringify } from "smol-toml";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { useSandbox } from "../sandboxes/testing/jobs";
import { Unsandboxed } from "../sandboxes/unsandboxed";
import { available } from "../testing/available";
import { answering, gitHost, packageIndex } from "./testing/hosts";
import { preparerFor } from "./testing/preparer";

// The test's own name server: git.example leads to loopback.
vi.mock("node:dns/promises", async (real) => {
  const dns = await real();
  return {
    ...dns,
    lookup: (host, options) => dns.lookup(host === "git.example" ? "127.0.0.1" : host, options),
  };
});

const toml = (more) => ({ "agent.toml": stringify({ name: "theirs", command: "sh run.sh", ...more }) });
const verdict = (status) => (detail) => ({ status, detail: expect.stringMatching(detail) });
const [theirs, ours] = [verdict("failed"), verdict("infrastructure")];

describe.runIf(available("bubblewrap"))("preparing an agent", () => {
  const box = useSandbox("bubblewrap");
  let git, index, prepare;

  beforeAll(async () => {
    [git, index] = await Promise.all([gitHost(path.join(box.dir, "repositories")), packageIndex()]);
    const settings = {
      setupAllow: [new URL(index.url).host],
      privateHosts: ["127.0.0.1"],
      mirrors: { npm: index.url, pip: index.url },
    };
    prepare = preparerFor(box, settings);
  });
  afterEach(() => {
    for (const host of [git, index]) Object.assign(host, { asked: [], fault: null, old: false });
  });
  afterAll(() => Promise.all([git.close(), index.close()]));

  test("the named commit is fetched byte for byte, with its commands and the submission's model", async () => {
    const attributes = "kept export-ignore\nrun.sh export-subst eol=crlf\n*.bin filter=lfs\n";
    const source = git.commit("exact", {
      ...toml({ resume: "sh again.sh", model: "openai/theirs", secrets: ["OPENAI_API_KEY"] }),
      ...{ ".gitattributes": attributes, kept: "", "run.sh": "echo $Format:%H$\n" },
      vendor: { submodule: "1".repeat(40) },
    });
    git.commit("exact", { "run.sh": "later" });

    const agent = await prepare({ model: "local/mine", source });
    expect(agent).toMatchObject({
      status: "ready",
      manifest: {
        name: "probe",
        command: "sh run.sh",
        resume: "sh again.sh",
        model: "local/mine",
        secrets: [],
      },
    });
    expect(readdirSync(agent.dir).sort()).toEqual([".gitattributes", "agent.toml", "kept", "run.sh"]);
    expect(readFileSync(path.join(agent.dir, "run.sh"), "utf8")).toBe("echo $Format:%H$\n");
    expect(agent.log).toMatch(
      /Submodules are not fetched.*"vendor"[^]*LFS[^]*submission's is used: local\/mine/,
    );

    git.asked = [];
    expect(await prepare({ model: "local/mine", source })).toMatchObject({ dir: agent.dir });
    expect(await prepare({ model: "local/mine", source }, { privateSource: false })).toMatchObject(
      theirs(/Only a maintainer can allow/),
    );
    expect(git.asked).toEqual([]);
  });

  test("one folder of an older commit comes from a server that sends only whole branches, with no bubblewrap", async () => {
    const source = git.commit("many", { "one/agent.toml": toml()["agent.toml"], "two/notes": "" });
    git.commit("many", { later: "" });
    git.old = true;
    const agent = await prepare({ source: { ...source, folder: "one" } }, { sandbox: new Unsandboxed() });
    expect(agent).toMatchObject({ status: "ready" });
    expect(readdirSync(agent.dir)).toEqual(["agent.toml"]);
  });

  test.each([
    ["a commit that is not there", {}, { commit: "2".repeat(40) }, /has no commit 2{40}/],
    ["a folder that is not there", {}, { folder: "nope" }, /has no folder nope/],
    ["a link that points out", { out: { link: "../../outside" } }, {}, /cannot be used as an agent.*"out"/],
    [
      "a manifest that asks for more",
      toml({ secrets: ["HF_TOKEN"], models: ["a/b"] }),
      {},
      /more than the submission gave: the secret HF_TOKEN, the model a\/b/,
    ],
  ])("%s is the lab's fault", async (name, files, change, detail) => {
    const source = { ...git.commit(name.replaceAll(" ", "-"), { ...toml(), ...files }), ...change };
    expect(await prepare({ source })).toMatchObject(theirs(detail));
  });

  test("a host that wants a sign-in is the lab's fault, and one that is down is ours until it is back", async () => {
    const source = git.commit("flaky", toml());
    git.fault = answering(401, { "www-authenticate": "Basic" });
    expect(await prepare({ source })).toMatchObject(theirs(/without signing in/));
    git.fault = answering(503);
    expect(await prepare({ source })).toMatchObject(ours(/answered 503/));
    git.fault = null;
    expect(await prepare({ source })).toMatchObject({ status: "ready" });
  });

  test("a redirect to another private host is not followed, though the operator lists it", async () => {
    const source = git.commit("moved", toml());
    git.fault = answering(302, { location: `${index.url}/moved/info/refs?service=git-upload-pack` });
    expect(await prepare({ source })).toMatchObject(theirs(/Refused 127\.0\.0\.1:\d+/));
    expect(index.asked).toEqual([]);
  });

  test("a name that leads to a private address is refused, though the operator lists the address", async () => {
    const source = { git: `https://git.example:${new URL(git.url).port}/agent`, commit: "3".repeat(40) };
    expect(await prepare({ source }, { privateSource: false })).toMatchObject(
      theirs(/it is a private address/),
    );
  });

  test("runs that begin together share one set-up, which installs from the index", async () => {
    const manifest = {
      command: "true",
      setup: "npm install greeter && mkfifo pipe && chmod u+s package.json",
    };
    const agents = await Promise.all([prepare(manifest), prepare(manifest), prepare(manifest)]);
    const { dir } = agents[0];
    expect(agents).toMatchObject(Array(3).fill({ status: "ready", dir }));
    expect(index.asked.filter(({ url }) => url.endsWith(".tgz"))).toHaveLength(1);
    expect(agents.filter(({ log }) => log.includes("done for an earlier run"))).toHaveLength(2);
    expect(execFileSync(path.join(dir, "node_modules/.bin/greet")).toString()).toBe("hello from the index\n");
    expect(readdirSync(dir)).not.toContain("pipe");
    expect(statSync(path.join(dir, "package.json")).mode & 0o4000).toBe(0);
  });

  test("a set-up sees no task and none of the runner's variables, and is done again for another image", async () => {
    vi.stubEnv("OPENAI_API_KEY", "the-operator's");
    const manifest = { command: "true", setup: "env; ls /" };
    const { log, dir } = await prepare(manifest).finally(() => vi.unstubAllEnvs());
    expect(log).toMatch(/^agent$/m);
    expect(log).not.toMatch(/^(app|task|tests|logs)$|^ASSAY_|API_KEY/m);
    const other = await prepare(manifest, { taskImage: "localhost/other" });
    expect(other).toMatchObject({ status: "ready", image: "localhost/other" });
    expect(other.dir).not.toBe(dir);
  });

  /** Like pip over TLS: the proxy sees no status, and the output names no outage. */
  const tunnelled = ({ url }) => `bash -c 'exec 3<>/dev/tcp/127.0.0.1/7072
    printf "CONNECT ${new URL(url).host} HTTP/1.1\\r\\n\\r\\n" >&3; head -n 1 <&3; touch half-done; exit 3'`;

  test("a set-up that fails is the lab's fault only while its index is up", async () => {
    const manifest = { command: "true", setup: `test ! -e half-done && ${tunnelled(index)}` };
    index.fault = answering(503);
    expect(await prepare(manifest)).toMatchObject(ours(/code 3, while a package index was down/));
    index.fault = null;
    expect(await prepare(manifest)).toMatchObject(theirs(/set-up exited with code 3\. It said: .* 200/));
  });

  test("a set-up is told of a host that it may not reach, and can say that the runner lacks something", async () => {
    expect(await prepare({ command: "true", setup: tunnelled(git) })).toMatchObject(
      theirs(/Refused 127\.0\.0\.1:\d+, as it is not on the allow list/),
    );
    expect(await prepare({ command: "true", setup: "exit 69" })).toMatchObject(ours(/unavailable/));
  });

  test("a set-up whose program ignores the proxy is told so, and no index is blamed", async () => {
    const install = `node -e 'dns.lookup("site.test", (error) => console.log(error.message))'`;
    expect(await prepare({ command: "true", setup: `${install}; ${tunnelled(index)}` })).toMatchObject(
      theirs(/does not use HTTPS_PROXY/),
    );
  });

  test("an operator's image needs a maintainer's allowance, and a runner with an engine", async () => {
    const manifest = { command: "true", image: "localhost/theirs:1" };
    expect(await prepare(manifest, { privateSource: false })).toMatchObject(theirs(/Only a maintainer/));
    expect(await prepare(manifest)).toMatchObject(ours(/Podman or Docker/));
  });
});
