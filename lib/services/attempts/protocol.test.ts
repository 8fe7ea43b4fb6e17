import { randomUUID } from "node:crypto";
import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { grades } from "@/lib/db";
import { newSigningSecret, sha256, sign } from "@/lib/formats/signature";
import { ok, refused } from "../testing/caller";
import { agentArchive } from "../testing/fixtures";
import { usePortal } from "../testing/portal";
import { scriptedRunner } from "../testing/scripted-runner";
import { prune } from "../upkeep/prune";
import { useAttempts } from "./testing/scene";

const portal = usePortal();
const { lab, runOf, offered } = useAttempts(portal);

describe("portal to runner", () => {
  test("a request names its run, attempt and task version, and verifies in the standard library", async () => {
    const { runner, request } = await offered();
    const run = await runOf(request);
    expect(request).toMatchObject({
      attempt: run.attempts[0].id,
      taskVersion: run.taskVersion,
      agent: run.submission.entry.agentHash,
      seed: run.seed,
      sandboxed: true,
      workspace: null,
      limits: { timeSec: 600, memoryMb: 512, network: "none" },
    });
    const [{ headers, type, timestamp, data }] = runner.accepted;
    const { messages } = await portal.stored();
    const { body } = JSON.parse(messages[0]);
    expect(new Webhook(runner.secrets[0]).verify(body, headers)).toEqual({ type, timestamp, data });
  });

  test("field case 1: the runner answers 503 three times, then 202", async () => {
    const { runner, request } = await offered({ answers: [503, 503, 503] });
    await ok(runner.grade(request, 0.8));
    await ok(runner.finish(request));

    const { status, attempts } = await runOf(request);
    expect(status).toBe("graded");
    expect(attempts).toHaveLength(1);
    expect(attempts[0].deliveries.map(({ status }) => status)).toEqual([503, 503, 503, 202]);
    expect(new Set(runner.deliveries.map(({ id }) => id)).size).toBe(1);
    expect((await portal.visitor.read("/benchmarks/bench/leaderboard")).entries[0].runs).toBe(1);
  });

  test("a redirect is not followed", async () => {
    const { runner, request } = await offered({ answers: [307] });
    const [first] = (await runOf(request)).attempts[0].deliveries;
    expect(first).toMatchObject({ status: 307, error: expect.stringContaining("not followed") });
    expect(runner.deliveries).toHaveLength(2);
  });

  test("a runner beyond loopback needs HTTPS unless the operator says otherwise", async () => {
    const runner = await scriptedRunner(portal);
    const plain = { url: "http://runner.invalid", slots: 0 };
    expect(await runner.hello(plain)).toMatchObject(refused(400, /needs HTTPS/));
    await ok(runner.hello({ url: "https://runner.invalid", slots: 0 }));
    portal.ctx.policy.allowHttp = true;
    await ok(runner.hello(plain));
  });
});

describe("runner to portal", () => {
  test("unsigned, altered, stale and wrongly signed events get 401 and change nothing", async () => {
    const { runner, request } = await offered();
    const other = await scriptedRunner(portal, { name: "other", slots: 0 });
    const results = { results: { main: { value: 0.2 } } };
    const genuine = runner.signedEvent("run.graded", request, results);
    const withHeaders = (change) => ({ ...genuine, headers: { ...genuine.headers, ...change } });
    const sentAt = (seconds) =>
      runner.signedEvent("run.graded", request, results, {
        at: new Date(+portal.ctx.clock.now() + seconds * 1000),
      });
    const forgeries = {
      "no headers": { body: genuine.body },
      "no signature": withHeaders({ "webhook-signature": "" }),
      "altered body": { ...genuine, body: genuine.body.replace("0.2", "0.9") },
      "a space added": { ...genuine, body: `${genuine.body} ` },
      "altered id": withHeaders({ "webhook-id": "msg_other" }),
      "altered time": withHeaders({ "webhook-timestamp": String(+genuine.headers["webhook-timestamp"] + 1) }),
      "too old": sentAt(-301),
      "from the future": sentAt(301),
      "another secret": withHeaders(
        sign([newSigningSecret()], "msg_1", portal.ctx.clock.now(), genuine.body),
      ),
      "another runner's name": withHeaders({ "assay-runner": other.id }),
      "an unknown runner": withHeaders({ "assay-runner": randomUUID() }),
      "an API token": { body: genuine.body, headers: portal.maintainer.headers },
    };

    const before = await portal.stored();
    for (const [name, forgery] of Object.entries(forgeries))
      expect(await runner.post(forgery), name).toMatchObject(refused(401));
    expect(await portal.stored()).toEqual(before);

    expect(await ok(runner.post(genuine))).toEqual({ outcome: "applied" });
    expect(await portal.stored()).not.toEqual(before);
  });

  test("a replayed event changes nothing, not even the lease", async () => {
    const { runner, request } = await offered();
    const events = [
      runner.signedEvent("run.started", request, { sandbox: "bubblewrap" }),
      runner.signedEvent("run.heartbeat", request, { phase: "running" }),
      runner.signedEvent("run.log", request, { sequence: 0, source: "agent", text: "once" }),
    ];
    for (const event of events) await ok(runner.post(event));
    const before = await portal.stored();
    portal.pass(20);
    for (const event of events) expect(await ok(runner.post(event))).toEqual({ outcome: "duplicate" });
    expect(await portal.stored()).toEqual(before);
  });

  test("the same event sent many times at once is applied once", async () => {
    const { runner, request } = await offered();
    const event = runner.signedEvent("run.graded", request, { results: { main: { value: 1 } } });
    const replies = await Promise.all(Array.from({ length: 8 }, () => ok(runner.post(event))));
    expect(replies.filter(({ outcome }) => outcome === "applied")).toHaveLength(1);
  });

  test("a log event signed afresh after its receipt was pruned is not doubled", async () => {
    const { runner, request } = await offered();
    const line = { sequence: 0, source: "agent", text: "once" };
    await ok(runner.send("run.log", request, line, { id: "msg_line" }));
    portal.pass(7200);
    await prune(portal.ctx);
    expect(await ok(runner.send("run.log", request, line, { id: "msg_line" }))).toEqual({
      outcome: "ignored",
    });
    expect((await lab.read(`/runs/${request.run}/logs`)).chunks).toHaveLength(1);
  });

  test("field case 2: finished twice, a late started, then a result from an old attempt", async () => {
    const { runner, request: old } = await offered();
    await ok(runner.finish(old, "infrastructure", "The disk failed."));
    const request = await runner.nextRequest();
    await ok(runner.grade(request, 0.6));
    await ok(runner.finish(request));

    expect(await ok(runner.finish(request, "failed"))).toEqual({ outcome: "ignored" });
    expect(await ok(runner.start(request))).toEqual({ outcome: "ignored" });
    expect(await ok(runner.grade(request, 0.7))).toEqual({ outcome: "ignored" });
    expect(await runner.grade(old, 0.99)).toMatchObject(refused(409, /Attempt 1 has ended/));
    expect(await runner.finish(old)).toMatchObject(refused(409));

    const run = await runOf(request);
    expect(run).toMatchObject({ status: "graded", score: 0.6, submission: { status: "finished" } });
    expect(run.attempts[0].refusals.map(({ type }) => type).sort()).toEqual(["run.finished", "run.graded"]);
    expect(portal.logged.filter(({ msg }) => msg === "An event was refused")).toHaveLength(2);
    expect(await portal.ctx.db.$count(grades)).toBe(1);
  });

  test("an event for another runner's run, another run or another task version is refused and logged", async () => {
    const { runner, request } = await offered();
    const other = await scriptedRunner(portal, { name: "other", slots: 0 });
    const before = await portal.stored(["receipts"]);
    expect(await other.grade(request, 1)).toMatchObject(refused(409, /not given/));
    expect(await runner.grade({ ...request, attempt: randomUUID() }, 1)).toMatchObject(
      refused(409, /not given/),
    );
    expect(await runner.grade({ ...request, run: randomUUID() }, 1)).toMatchObject(
      refused(409, /another run/),
    );
    expect(await runner.grade({ ...request, taskVersion: sha256("x") }, 1)).toMatchObject(
      refused(409, /another version/),
    );
    expect(await portal.stored(["receipts"])).toEqual(before);
    expect((await runOf(request)).attempts[0].refusals).toHaveLength(3);
  });

  test("a signed event of the wrong shape, or too large, is refused with the cause", async () => {
    const { runner, request } = await offered();
    expect(await runner.send("run.requested", request, request)).toMatchObject(refused(400, /type/));
    expect(await runner.grade(request, "0.9")).toMatchObject(refused(400, /results\.main\.value/));
    expect(
      await runner.send("run.log", request, { sequence: 0, source: "agent", text: "a\0b" }),
    ).toMatchObject(refused(400, /NUL/));
    expect(await runner.post({ body: "x".repeat(2 ** 20 + 1) })).toMatchObject(refused(413));
  });

  test("the portal keeps only the task's own metrics, and trusts no total", async () => {
    const { runner, request } = await offered();
    await ok(
      runner.send("run.graded", request, {
        score: 9,
        results: { main: { value: 0.25, score: 9 }, extra: { value: 9 } },
      }),
    );
    await ok(runner.finish(request));
    expect((await portal.ctx.db.select().from(grades))[0].results).toEqual({ main: { value: 0.25 } });
    expect((await runOf(request)).score).toBe(0.25);
  });

  test.each([
    [
      "with no grade is our fault",
      undefined,
      { status: "queued", detail: expect.stringContaining("sent no grade") },
    ],
    ["with no valid value is a failure", null, { status: "failed", score: null }],
    ["with a zero is a result", 0, { status: "graded", score: 0 }],
  ])("a run reported as graded %s", async (_, value, expected) => {
    const { runner, request } = await offered();
    if (value !== undefined) await ok(runner.grade(request, value));
    await ok(runner.finish(request));
    expect(await runOf(request)).toMatchObject(expected);
  });
});

describe("an attempt's files", () => {
  test("only the lease holder gets them, by a signature that covers the method and the path, once", async () => {
    const { runner, request } = await offered();
    const other = await scriptedRunner(portal, { name: "other", slots: 0 });
    const [agent, task] = ["agent", "task"].map((kind) => `/runner/attempts/${request.attempt}/${kind}`);
    const signed = runner.signedRequest("GET", agent);

    expect(await portal.visitor.get(agent)).toMatchObject(refused(401));
    expect(await portal.maintainer.get(task)).toMatchObject(refused(401));
    expect(await other.request("GET", agent)).toMatchObject(refused(404));
    expect(await portal.visitor.send("GET", task, signed)).toMatchObject(refused(401));
    expect(await portal.visitor.send("PUT", agent, signed)).toMatchObject(refused(401));

    const { submission } = await runOf(request);
    expect(await ok(portal.visitor.send("GET", agent, signed))).toEqual(
      await lab.read(`/submissions/${submission.id}/agent`),
    );
    expect(await portal.visitor.send("GET", agent, signed)).toMatchObject(refused(401, /has been used/));

    await ok(runner.finish(request, "failed"));
    expect(await runner.request("GET", agent)).toMatchObject(refused(409));
  });

  test("an altered workspace is not stored", async () => {
    const { runner, request } = await offered();
    const path = `/runner/attempts/${request.attempt}/workspace?hash=${sha256("content")}`;
    const before = await portal.stored(["receipts"]);
    const altered = { ...runner.signedRequest("PUT", path, agentArchive("one")), body: agentArchive("two") };
    expect(await portal.visitor.send("PUT", path, altered)).toMatchObject(
      refused(401, /not the one that was signed/),
    );
    expect(await portal.stored(["receipts"])).toEqual(before);
  });

  test("a replayed or altered hello changes nothing", async () => {
    const runner = await scriptedRunner(portal);
    const hello = (slots) => JSON.stringify({ url: runner.url, slots, sandbox: "podman", advice: null });
    const first = runner.signedRequest("POST", "/runner/hello", hello(5));
    await ok(portal.visitor.send("POST", "/runner/hello", first));
    await ok(runner.hello({ slots: 1 }));
    expect(await portal.visitor.send("POST", "/runner/hello", first)).toMatchObject(refused(401));
    const altered = { ...runner.signedRequest("POST", "/runner/hello", hello(5)), body: hello(9) };
    expect(await portal.visitor.send("POST", "/runner/hello", altered)).toMatchObject(refused(401));
    expect((await portal.maintainer.read("/runners")).items).toMatchObject([{ slots: 1, online: true }]);
  });
});

describe("a runner's secret", () => {
  test("is stored encrypted, and is in no message", async () => {
    const { runner } = await offered();
    expect(JSON.stringify(await portal.stored())).not.toContain(runner.secrets[0].slice("whsec_".length, -1));
  });

  test("after a rotation both work for a day, in both directions; then only the new one", async () => {
    const runner = await scriptedRunner(portal);
    const old = runner.secrets;
    const { secret } = await ok(portal.maintainer.post(`/runners/${runner.id}/secret`));
    for (const secrets of [old, [secret]]) {
      runner.secrets = secrets;
      await ok(lab.submit());
      await runner.complete(1);
    }
    portal.pass(24 * 3600 + 1);
    await ok(runner.hello());
    runner.secrets = old;
    expect(await runner.hello()).toMatchObject(refused(401));
  });

  test("stops working when the runner is revoked", async () => {
    const { runner, request } = await offered();
    await ok(portal.maintainer.delete(`/runners/${runner.id}`));
    expect(await runner.grade(request, 1)).toMatchObject(refused(401));
    expect((await portal.maintainer.read("/runners")).items).toEqual([]);
  });
});
