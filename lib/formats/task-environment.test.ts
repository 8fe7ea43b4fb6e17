import { expect, test } from "vitest";
import { readHarborKeys } from "./harbor-keys";
import { readTaskManifest } from "./task-manifest";

const COPIES = "FROM a\nCOPY a /app/";
const specOf = (toml, { dockerfile, additions, hasCompose } = {}) =>
  readTaskManifest(Buffer.from(`version = "1.0"\n${toml}`), "task", {
    dockerfile: dockerfile && Buffer.from(dockerfile),
    additions: additions && Buffer.from(additions),
    hasCompose,
  });

test.each([
  ["", {}, [undefined, undefined]],
  ["", { dockerfile: COPIES }, ["copies", true]],
  ["", { dockerfile: "FROM a\nRUN true", additions: "root = false" }, ["builds", undefined]],
  ['environment.docker_image = "a"', {}, [undefined, undefined]],
  ['environment.docker_image = "a"', { additions: 'title = "Theirs"' }, [undefined, true]],
  ['environment.docker_image = "a"\nmetadata.assay.title = "Ours"', {}, [undefined, undefined]],
  ['environment.docker_image = "a"\nmetadata.assay.root = true', {}, [undefined, true]],
])("what is built, and who is root: %j %j", (toml, beside, expected) => {
  const { dockerfile, root } = specOf(toml, beside);
  expect([dockerfile, root]).toEqual(expected);
});

test.each([
  ["", undefined, [undefined, undefined]],
  ["environment.allow_internet = false", undefined, ["none", undefined]],
  ["environment.allow_internet = true", undefined, [undefined, "open"]],
  ['environment = { allow_internet = true, network_mode = "no-network" }', undefined, ["none", undefined]],
  ['environment.network_mode = "no-network"\nverifier.network_mode = "public"', undefined, ["none", "open"]],
  [
    'agent = { network_mode = "allowlist", allowed_hosts = ["*.A.org"] }',
    undefined,
    [["*.a.org"], undefined],
  ],
  ['verifier.network_mode = "public"', 'grading_network = ["pypi.org"]', [undefined, ["pypi.org"]]],
])("the networks of the agent and the grader: %j %j", (toml, additions, expected) => {
  const { agentNetwork, gradingNetwork } = specOf(toml, { dockerfile: COPIES, additions });
  expect([agentNetwork, gradingNetwork]).toEqual(expected);
});

test("a task that was written for Assay gives its grader no network by allowing its agent one", () => {
  expect(specOf("environment.allow_internet = true").gradingNetwork).toBeUndefined();
});

test("settings that an older runner would ignore or refuse are marked", () => {
  const specs = [
    specOf('metadata.assay.setup = "true"'),
    specOf("", { additions: 'setup = "true"' }),
    specOf('metadata.assay.category = "Sums"'),
  ];
  expect(specs.map(({ hasLaterKeys }) => hasLaterKeys)).toEqual([undefined, true, true]);
});

test("variables take their defaults, never the host's values, and stay out of the spec", () => {
  const env = { A: "${PATH:-fallback}", B: "the-answer" };
  expect(readHarborKeys({ verifier: { env } }).variables.verifier).toEqual({
    A: "fallback",
    B: "the-answer",
  });
  expect(JSON.stringify(specOf('verifier.env.B = "the-answer"'))).toMatch(
    /^(?!.*the-answer).*"setsVariables":true/,
  );
});

test.each([
  ['[[steps]]\nname = "one"', {}, "steps: is not supported"],
  ['[[environment.mcp_servers]]\nname = "a"', {}, "MCP servers"],
  ['environment.os = "windows"', {}, "tasks run on Linux"],
  ['environment.healthcheck.command = "true"', {}, "no service runs"],
  ['verifier.environment_mode = "separate"', {}, "the task's own image"],
  ['agent.user = "alice"', {}, "agent.user"],
  ['verifier.env.KEY = "${OPENAI_API_KEY}"', {}, "a variable of the runner's"],
  ['environment.env.ASSAY_SEED = "1"', {}, "ASSAY_"],
  ['environment.allowed_hosts = ["a.org"]', {}, 'needs network_mode = "allowlist"'],
  ['agent = { network_mode = "allowlist", allowed_hosts = ["192.0.2.0/24"] }', {}, "must be a host"],
  ['environment.workdir = "/work"', {}, "workdir needs"],
  ["metadata.assay.root = true", {}, "needs a docker_image"],
  ["", { hasCompose: true }, "one container"],
  ["", { additions: 'inspects = "container"' }, "a container that the agent can write to"],
  ["", { dockerfile: COPIES, additions: 'inspects = "container"\nisolation = "outputs"' }, '"shared"'],
  [
    "",
    { dockerfile: COPIES, additions: 'inspects = "container"\ngrade_checkpoints = true' },
    "grade_checkpoints",
  ],
])("refused: %j %j", (toml, beside, reason) => {
  expect(() => specOf(toml, beside)).toThrow(reason);
});

test("the defaults that Harbor writes out are not refused", () => {
  const toml =
    'artifacts = []\n[environment]\nos = "linux"\nmcp_servers = []\nenv = {}\n[verifier]\ncollect = []';
  expect(specOf(toml)).toEqual(specOf(""));
});
