import { gunzipSync } from "node:zlib";
import { beforeEach, expect, test } from "vitest";
import { submissions } from "@/lib/db";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";

const portal = usePortal();
let lab;

const KEY = "sk-test-0123456789abcdefghij";
const MODEL = "acme/large";
const GIT = { git: "https://git.example/lab/prover.git", commit: "a".repeat(40) };
const DIGEST = `@sha256:${"b".repeat(64)}`;

const send = (who, path, agent, query) =>
  who.send("POST", `${path}?${new URLSearchParams({ benchmark: "bench", ...query })}`, {
    json: agent,
    headers: { "content-type": "application/json" },
  });
const check = (agent, query) => send(lab, "/submissions/check", agent, query);
const submit = (agent, query, who = lab) => send(who, "/submissions", agent, query);

beforeEach(async () => {
  await addBenchmark(portal.ctx, { tracks: [TRACK, { ...TRACK, slug: "paid", budget_usd: 0.1 }] });
  lab = await portal.lab("a");
  const price = { input: 3, output: 15, maxInputTokens: 1000, maxOutputTokens: 100 };
  await ok(portal.maintainer.put("/prices", { id: MODEL, price }));
  await ok(lab.put("/labs/a/secrets/ACME_API_KEY", { value: KEY }));
});

test("a ready agent needs only a model and a stored key, and gets what its check showed", async () => {
  await scriptedRunner(portal).then((runner) => runner.hello({ protocol: 2 }));
  const agent = { ready: "researcher", model: MODEL };
  const before = await portal.stored();
  const checked = await ok(check(agent));
  expect(await portal.stored()).toEqual(before);
  expect(checked).toMatchObject({
    track: { slug: "paid" },
    grant: { models: [{ id: MODEL }], keys: { acme: "ACME_API_KEY" }, variables: [] },
    maxCostUsd: 0.3,
    notices: [expect.stringMatching(/No runner that lists the provider acme/)],
  });

  const { id, entry } = await ok(submit(agent));
  expect(entry).toMatchObject({ name: "Researcher", model: MODEL, agentHash: checked.agentHash });
  expect(await portal.ctx.db.select().from(submissions)).toMatchObject([{ grant: checked.grant }]);
  expect(gunzipSync(await lab.read(`/submissions/${id}/agent`)).toString()).toContain("main.mjs");
});

test("an upload goes to the first track with a budget if it asks for the gateway, and not for a label", async () => {
  const trackOf = async (more) =>
    (await ok(lab.submit(agentArchive("own", "true", { model: MODEL, ...more })))).track.slug;
  expect(await trackOf({ secrets: ["ACME_API_KEY"] })).toBe("paid");
  expect(await trackOf({ models: [MODEL] })).toBe("paid");
  expect(await trackOf({})).toBe("small");
});

test("a commit is one entry however it is written, and another commit is another", async () => {
  const { entry, track } = await ok(submit(GIT));
  expect([entry.name, track.slug]).toEqual(["prover", "small"]);
  const again = await ok(submit({ commit: GIT.commit.toUpperCase(), git: ` ${GIT.git}`, secrets: [] }));
  expect(again.entry.id).toBe(entry.id);
  expect((await ok(submit({ ...GIT, commit: "c".repeat(40) }))).entry.id).not.toBe(entry.id);

  const command = 'echo "a"\n[source]';
  expect((await ok(check({ image: `ghcr.io/lab/solver:2${DIGEST}`, command }))).manifest).toEqual({
    name: "solver",
    command,
    image: `ghcr.io/lab/solver:2${DIGEST}`,
    secrets: [],
  });
});

test("a maintainer's allowance of a private address reaches the runner", async () => {
  const runner = await scriptedRunner(portal);
  await runner.hello({ protocol: 2 });
  const agent = { ...GIT, git: "http://git.corp.internal/prover" };
  expect(await submit(agent, {}, portal.maintainer)).toMatchObject(refused(403, /--private-source/));
  await ok(submit(agent, { privateSource: true }, portal.maintainer));
  expect(await runner.nextRequest()).toMatchObject({ privateSource: true });
});

test("what is refused says why, repeats no key and stores nothing", async () => {
  const local = { ...GIT, git: "https://localhost/prover" };
  const before = await portal.stored();
  for (const [reply, status, detail] of [
    [() => submit(local), 403, /private address/],
    [() => submit(local, { privateSource: true }), 403, /Only a maintainer/],
    [() => lab.submit(agentArchive("x", "", { command: undefined, source: local })), 403, /private address/],
    [() => submit({ image: "localhost/operators:1", command: "true" }), 403, /image from localhost/],
    [() => submit({ image: "ghcr.io/lab/solver:latest", command: "true" }), 400, /digest/],
    [() => submit({ ...GIT, git: `https://me:${KEY}@git.example/prover` }), 400, /password/],
    [() => submit({ ...GIT, command: "true" }), 400, /command/],
    [() => submit({ ...GIT, key: "ACME_API_KEY" }), 400, /key: needs a model/],
    [() => submit({ ...GIT, name: KEY }), 400, /holds the lab's secret ACME_API_KEY/],
    [() => submit({ ready: "nope", model: MODEL }), 400, /researcher/],
    [() => submit({ ready: "researcher", model: MODEL, key: KEY }), 400, /key: must be a variable name/],
    [() => submit({ ready: "researcher", model: MODEL, key: "OTHER" }), 400, /OTHER.*not stored/],
    [() => submit({ ready: "researcher", model: "acme/unpriced" }), 400, /no known price/],
    [() => submit({ ready: "researcher", model: MODEL }, { track: "small" }), 400, /no budget/],
  ]) {
    const answer = await reply();
    expect(answer).toMatchObject(refused(status, detail));
    expect(answer.body.detail).not.toContain(KEY);
  }
  expect(await portal.stored()).toEqual(before);
});
