import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, test } from "vitest";
import { AGENT_LIMITS } from "@/lib/contracts/bundle-limits";
import { bundles, entries, runs, submissions } from "@/lib/db";
import { freezeFolder } from "@/lib/formats/bundle";
import { link, manifest, tarGz, zip } from "@/lib/formats/bundle/testing/archives";
import { folderOf, optionsWith } from "@/lib/formats/bundle/testing/scratch";
import { RATES } from "../rate-limit";
import { ok, refused } from "../testing/caller";
import { addBenchmark, agentArchive, agentFiles, freeze, TRACK } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { submitExamples } from "./submit-examples";

const portal = usePortal();
let lab;
let taskHashes;

beforeEach(async () => {
  taskHashes = await addBenchmark(portal.ctx, { tracks: [TRACK, { ...TRACK, slug: "large" }] });
  lab = await portal.lab("a");
});

const board = async () => (await portal.visitor.read("/benchmarks/bench/leaderboard")).entries;

function form(...parts) {
  const body = new FormData();
  for (const [name, value] of parts)
    body.append(name, Buffer.isBuffer(value) ? new File([value], "upload") : value);
  return lab.send("POST", "/submissions", { body });
}

test("a submission freezes the agent and queues three runs a task", async () => {
  const { status, body } = await lab.submit(
    agentArchive("probe", "echo frozen", { model: "provider/model" }),
  );
  expect(status).toBe(201);
  expect(body).toMatchObject({
    status: "queued",
    entry: { name: "probe", model: "provider/model", visibility: "public", sandboxed: true },
    track: { slug: "small" },
    runs: [1, 2, 3].map((number) => ({ task: "only", number, status: "queued", score: null })),
  });
  expect(gunzipSync(await lab.read(`/submissions/${body.id}/agent`)).toString()).toContain("echo frozen");
});

test("field case 3: a zip with a wrapper folder and macOS's extras has the folder's own hash", async () => {
  const files = agentFiles();
  const wrapped = Object.entries(files).map(([name, content]) => [`my agent/${name}`, content]);
  const archive = zip({
    ...Object.fromEntries(wrapped),
    "my agent/.DS_Store": "x",
    "__MACOSX/my agent/._run.sh": "x",
  });
  const { hash } = await freezeFolder(folderOf(files), optionsWith());
  expect((await ok(lab.submit(archive))).entry.agentHash).toBe(hash);

  const two = zip({ "one/agent.toml": files["agent.toml"], "two/agent.toml": files["agent.toml"] });
  expect(await lab.submit(two)).toMatchObject(refused(400, /one\/agent\.toml.*two\/agent\.toml/));
});

test("a form's fields may come before or after its file", async () => {
  const first = await ok(form(["benchmark", "bench"], ["private", "true"], ["agent", agentArchive()]));
  const second = await ok(form(["agent", zip(agentFiles())], ["private", "true"], ["benchmark", "bench"]));
  expect(second.entry).toEqual(first.entry);
  expect(first.entry.visibility).toBe("private");
});

describe("what is refused stores nothing", () => {
  const many = Array.from({ length: AGENT_LIMITS.maxFiles + 1 }, (_, index) => ({ name: `f${index}` }));
  test.each([
    ["a path that escapes", () => lab.submit(tarGz([manifest, { name: "../out" }])), 400, /\.\.\/out/],
    ["a link that points out", () => lab.submit(tarGz([manifest, link("keys", "/etc")])), 400, /keys/],
    ["too many files", () => lab.submit(zip([manifest, ...many])), 413, /20,000/],
    [
      "too much expansion",
      () => lab.submit(tarGz([manifest, { name: "zeros", content: Buffer.alloc(80 << 20) }])),
      413,
      /200/,
    ],
    [
      "too large an upload",
      () => lab.submit(Buffer.alloc(AGENT_LIMITS.maxUploadBytes + (1 << 20))),
      413,
      /100 MB/,
    ],
    ["a cut-off archive", () => lab.submit(agentArchive().subarray(0, 60)), 400, /cut short/],
    ["no archive", () => lab.submit(Buffer.alloc(0)), 400, /empty/],
    ["JSON", () => lab.submit("{}", {}, { "content-type": "application/json" }), 415, /zip or tar\.gz/],
    ["no manifest", () => lab.submit(tarGz({ "run.sh": "true" })), 400, /agent\.toml/],
    ["no command", () => lab.submit(tarGz({ "agent.toml": 'name = "x"' })), 400, /command/],
    ["a secret", () => lab.submit(agentArchive("x", "", { secrets: ["MY_KEY"] })), 400, /MY_KEY/],
    ["an unknown benchmark", () => lab.submit(undefined, { benchmark: "nope" }), 404, /"nope".*bench/],
    ["an unknown track", () => lab.submit(undefined, { track: "nope" }), 400, /small, large/],
    ["no benchmark", () => lab.submit(undefined, { benchmark: "" }), 400, /benchmark: is required/],
    ["a mistyped option", () => lab.submit(undefined, { privat: "true" }), 400, /privat/],
    ["another's lab", () => lab.submit(undefined, { lab: "assay_operator" }), 403, /assay_operator/],
    ["a form with no file", () => form(["benchmark", "bench"]), 400, /no file named "agent"/],
    [
      "a form with two files",
      () => form(["benchmark", "bench"], ["agent", agentArchive()], ["agent", agentArchive("b")]),
      400,
      /exactly one/,
    ],
    [
      "a form whose last field is wrong",
      () => form(["agent", agentArchive()], ["benchmark", "nope"]),
      404,
      /nope/,
    ],
    [
      "a form with a bad archive",
      () => form(["agent", tarGz([manifest, { name: "../out" }])], ["benchmark", "bench"]),
      400,
      /\.\.\/out/,
    ],
    [
      "a form that is not one",
      () => lab.submit("--x\r\nbroken", {}, { "content-type": "multipart/form-data; boundary=x" }),
      400,
      /form/,
    ],
    ["a visitor", () => portal.visitor.submit(), 401, /Sign in/],
  ])("%s", async (_, send, status, detail) => {
    const before = await portal.stored();
    const reply = await send();
    expect(reply).toMatchObject(refused(status, detail));
    expect(reply.headers.get("content-type")).toBe("application/problem+json");
    expect(await portal.stored()).toEqual(before);
  });

  test("a refusal does not wait for the rest of the upload", async () => {
    const start = tarGz([{ name: "../out", content: randomBytes(4096) }]);
    const unending = new ReadableStream({
      start: (stream) => stream.enqueue(start.subarray(0, -8)),
    });
    expect(await lab.submit(unending)).toMatchObject(refused(400, /\.\.\/out/));
  });
});

test("a check says what would happen, and stores nothing", async () => {
  const before = await portal.stored();
  const check = () =>
    ok(
      lab.send("POST", "/submissions/check?benchmark=bench", {
        body: agentArchive("probe", "", { modle: "x" }),
      }),
    );
  expect(await check()).toMatchObject({
    manifest: { name: "probe" },
    runCount: 3,
    fileCount: 2,
    existingEntry: null,
    notices: [expect.stringContaining("modle")],
  });
  expect(await portal.stored()).toEqual(before);
  const { entry } = await ok(lab.submit(agentArchive("probe", "", { modle: "x" })));
  expect(await check()).toMatchObject({ existingEntry: entry.id, agentHash: entry.agentHash });
});

test("an agent whose archive was lost with a data folder says so, and submitting it again restores it", async () => {
  const { id, entry } = await ok(lab.submit());
  await portal.ctx.db
    .update(bundles)
    .set({ blob: "0".repeat(64) })
    .where(eq(bundles.hash, entry.agentHash));
  expect(await lab.get(`/submissions/${id}/agent`)).toMatchObject(
    refused(404, /missing from the portal's data folder/),
  );
  await ok(lab.submit());
  expect(gunzipSync(await lab.read(`/submissions/${id}/agent`)).toString()).toContain("run.sh");
});

test("a check warns of a .env file", async () => {
  const body = tarGz({ ...agentFiles(), "src/.env": "KEY=1" });
  const { notices } = await ok(lab.send("POST", "/submissions/check?benchmark=bench", { body }));
  expect(notices).toEqual([expect.stringContaining(".env")]);
});

test("an Idempotency-Key gives one submission, however often and however fast it is sent", async () => {
  const key = { "idempotency-key": "once" };
  const replies = await Promise.all([1, 2, 3, 4].map(() => ok(lab.submit(undefined, {}, key))));
  expect(new Set(replies.map(({ id }) => id)).size).toBe(1);
  expect(await portal.ctx.db.$count(runs)).toBe(3);
  expect(await lab.submit(agentArchive("other"), {}, key)).toMatchObject(refused(409, /Idempotency-Key/));
  expect(await lab.submit(undefined, { private: "true" }, key)).toMatchObject(refused(409));
  expect((await ok((await portal.lab("b")).submit(undefined, {}, key))).id).not.toBe(replies[0].id);
});

describe("entries", () => {
  test("submitting again adds runs with fresh seeds; another agent, track or lab is another entry", async () => {
    const [first, again] = await Promise.all([ok(lab.submit()), ok(lab.submit(zip(agentFiles())))]);
    expect(again.entry.id).toBe(first.entry.id);
    expect(new Set([...first.runs, ...again.runs].map(({ seed }) => seed)).size).toBe(6);
    await ok(lab.submit(agentArchive("probe", "changed")));
    await ok(lab.submit(undefined, { track: "large" }));
    await ok((await portal.lab("b")).submit());
    expect(await portal.ctx.db.$count(entries)).toBe(4);
  });

  test("being private belongs to the entry", async () => {
    const { entry } = await ok(lab.submit(undefined, { private: "true" }));
    expect(await ok(lab.submit())).toMatchObject({
      entry: { visibility: "private" },
      notices: expect.arrayContaining([expect.stringContaining("stays so")]),
    });
    expect(await board()).toEqual([]);
    await ok(lab.post(`/entries/${entry.id}/publish`));
    expect(await board()).toHaveLength(1);
    expect(await lab.submit(undefined, { private: "true" })).toMatchObject(refused(409, /already public/));
  });

  test("a publication is not undone by a submission at the same moment", async () => {
    for (let round = 0; round < 12; round++) {
      const archive = agentArchive(`agent ${round}`);
      const { entry } = await ok(lab.submit(archive, { private: "true" }));
      await Promise.all([ok(lab.submit(archive)), ok(lab.post(`/entries/${entry.id}/publish`))]);
    }
    expect(await board()).toHaveLength(12);
  });

  test("a smoke run is one run, is never ranked or shown, and settles nothing about the entry", async () => {
    const runner = await scriptedRunner(portal);
    const smoke = await ok(lab.submit(undefined, { smoke: "true" }));
    expect(smoke.runs).toHaveLength(1);
    await runner.complete(2);
    expect(await board()).toEqual([]);
    expect(await portal.visitor.get(`/entries/${smoke.entry.id}`)).toMatchObject(refused(404));

    expect((await ok(lab.submit(undefined, { private: "true" }))).entry.visibility).toBe("private");
    await runner.complete(0.1, 0.2, 0.3);
    await ok(lab.post(`/entries/${smoke.entry.id}/publish`));
    expect(await board()).toMatchObject([{ score: 0.3, runs: 3 }]);
    expect(await portal.visitor.get(`/submissions/${smoke.id}`)).toMatchObject(refused(404));
  });
});

describe("with no sandbox", () => {
  async function bundle(files) {
    const frozen = await freeze(portal.ctx, files, "agent.toml");
    await frozen.dispose();
    portal.ctx.policy.bundled = new Set([frozen.hash, ...taskHashes]);
  }

  test("only bundled agents on bundled tasks are taken, and the refusal names what to install", async () => {
    const runner = await scriptedRunner(portal, { sandbox: "none" });
    await ok(runner.hello({ advice: "Install bubblewrap." }));
    await bundle(agentFiles());
    expect(await lab.submit(agentArchive("probe", "true # changed"))).toMatchObject(
      refused(409, /Install bubblewrap/),
    );
    expect((await ok(lab.submit())).entry.sandboxed).toBe(false);
    portal.ctx.policy.bundled.delete(taskHashes[0]);
    expect(await lab.submit()).toMatchObject(refused(409));
  });

  test("its runs are never pooled with sandboxed ones, and it is never offered those", async () => {
    const bare = await scriptedRunner(portal, { sandbox: "none" });
    await bundle(agentFiles());
    await ok(lab.submit());
    await bare.complete(0.9, 0.9, 0.9);

    const boxed = await scriptedRunner(portal, { name: "boxed", slots: 0 });
    expect((await ok(lab.submit())).waiting).toContain("No runner with a sandbox");
    await ok(boxed.hello({ slots: 3 }));
    await boxed.complete(0.1, 0.1, 0.1);
    expect(bare.accepted).toHaveLength(3);
    expect(await board()).toMatchObject([
      { sandboxed: false, runs: 3, score: 0.9 },
      { sandboxed: true, runs: 3, score: 0.1 },
    ]);
  });

  test("a result that a runner admits it got with no sandbox does not join a sandboxed entry", async () => {
    const runner = await scriptedRunner(portal);
    await ok(lab.submit());
    const request = await runner.nextRequest();
    await ok(runner.send("run.started", request, { sandbox: "none" }));
    await runner.end(request, 1);
    expect(await lab.read(`/runs/${request.run}`)).toMatchObject({ status: "queued", score: null });
  });
});

test("a lab's submissions are limited by the hour, but not the operator's", async () => {
  const { count } = RATES.submissions;
  for (let sent = 0; sent < count; sent++) await ok(lab.submit(undefined, { smoke: "true" }));
  const reply = await lab.submit();
  expect(reply).toMatchObject(refused(429, /30 submissions an hour/));
  expect(reply.headers.get("retry-after")).toBe("3600");
  for (let sent = 0; sent <= count; sent++) await ok(portal.maintainer.submit(undefined, { smoke: "true" }));
  portal.pass(3600);
  await ok(lab.submit());
});

test("submissions are listed newest first, a page at a time", async () => {
  const ids = [];
  for (const name of ["one", "two", "three"]) ids.unshift((await ok(lab.submit(agentArchive(name)))).id);
  await ok((await portal.lab("b")).submit());
  const first = await lab.read("/submissions?limit=2");
  const second = await lab.read(`/submissions?limit=2&offset=${first.nextOffset}`);
  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
  expect(second.nextOffset).toBeNull();
});

test("the examples are submitted once", async () => {
  const submit = async () =>
    submitExamples(portal.ctx, ["bench"], [await freeze(portal.ctx, agentFiles(), "agent.toml")]);
  expect([await submit(), await submit()]).toEqual([1, 0]);
  expect(await portal.ctx.db.$count(submissions)).toBe(1);
});
