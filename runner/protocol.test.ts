import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { newMessageId, newSigningSecret, sign } from "@/lib/formats/signature";
import { available } from "./testing/available";
import { HurriedClock } from "./testing/clock";
import { processesWith, uniqueSleep } from "./testing/processes";
import { Rig } from "./testing/rig";
import { WAIT } from "./testing/run";
import { until } from "./testing/waiting";

const MINUTE = 60_000;
const ANSWER = "echo 0.7 > /app/answer";

describe.runIf(available("bubblewrap"))("the protocol", () => {
  let rig, portal, clock;
  beforeEach(async () => {
    rig = await Rig.create({ ASSAY_RUNNER_SLOTS: "1" });
    portal = rig.portal;
    clock = new HurriedClock();
    portal.now = clock.now;
    await rig.start({ clock });
  });
  afterEach(() => rig.close());

  async function restart() {
    await rig.stop();
    await rig.start({ clock });
  }
  const spooled = (run) => {
    const file = run.kept("events");
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  };

  describe("from the portal", () => {
    test("unsigned, altered and stale requests change nothing", async () => {
      const run = await rig.prepare();
      const id = newMessageId();
      const make = (options) => portal.message("run.requested", run.request, { id, ...options });
      const { body, headers } = make();
      const forgeries = [
        { body, headers: {} },
        { body, headers: { ...headers, "webhook-signature": "v1," } },
        { body, headers: { ...headers, "webhook-id": newMessageId() } },
        { body: body.replace('"seed":42', '"seed":43'), headers },
        { body: `${body} `, headers },
        make({ secret: newSigningSecret() }),
        make({ at: new Date(Date.now() - 6 * MINUTE) }),
        make({ at: new Date(Date.now() + 6 * MINUTE) }),
      ];
      for (const forgery of forgeries) expect(await portal.post(forgery)).toBe(401);
      expect(rig.leftovers()).toEqual([]);
      expect(readdirSync(path.join(rig.dataDir, "runner/seen"))).toEqual([]);

      expect(await portal.post({ body, headers })).toBe(202);
      expect((await run.ended()).outcome.status).toBe("graded");
    });

    test("a forged cancel does not stop an agent", async () => {
      const run = await (await rig.submit({ agent: WAIT })).said("waiting");
      expect(await run.cancel({ secret: newSigningSecret() })).toBe(401);
      run.release();
      expect((await run.ended()).outcome.status).toBe("graded");
    });

    test("a signed message of the wrong shape gets 400, and names the field", async () => {
      const run = await rig.prepare();
      const { body, headers } = portal.message("run.requested", { ...run.request, attempt: "../../escape" });
      const response = await fetch(`${rig.runner.url}/any/path`, { method: "POST", body, headers });
      expect(await response.json()).toMatchObject({
        status: 400,
        detail: expect.stringContaining("data.attempt"),
      });
      expect(await portal.post({ body: "{", headers: sign([portal.secret], "msg_1", new Date(), "{") })).toBe(
        400,
      );
      expect((await fetch(rig.runner.url)).status).toBe(405);
    });

    test.for([
      ["claims", { "content-length": MAX_MESSAGE_BYTES + 1 }, "x"],
      ["turns out", {}, "x".repeat(MAX_MESSAGE_BYTES + 1)],
    ])("a message that %s to be too large is refused before its end", async ([, headers, start]) => {
      const call = request(rig.runner.url, { method: "POST", headers }).on("error", () => undefined);
      call.write(start);
      const [response] = await once(call, "response");
      call.destroy();
      expect(response.statusCode).toBe(413);
    });

    test("repeats change nothing: at once, later, after a restart and days on", async () => {
      const [run, other] = [await rig.prepare(), await rig.prepare()];
      const id = newMessageId();
      expect((await Promise.all([run.send({ id }), run.send({ id }), run.send({ id })])).sort()).toEqual([
        200, 200, 202,
      ]);
      await run.ended();
      await rig.cleared();
      await restart();
      expect([
        await run.send({ id }),
        await run.send(),
        await other.send({ id }),
        await run.cancel(),
      ]).toEqual([200, 200, 200, 200]);
      await rig.stop();
      clock.skewMs = 7 * 24 * 60 * MINUTE;
      await restart();
      await rig.run();
      await rig.cleared();
      expect(await run.send()).toBe(200);
      expect(run.steps).toEqual(["started", "usage", "graded", "finished"]);
      expect(other.calls).toEqual([]);
    });

    test("a cancel that comes before its request wins, across a restart", async () => {
      const run = await rig.prepare();
      expect([await run.cancel(), await run.cancel()]).toEqual([202, 200]);
      await restart();
      expect(await run.send()).toBe(200);
      await rig.run();
      expect(run.calls).toEqual([]);
    });

    test("with every slot busy, work is held with heartbeats, and can be cancelled there", async () => {
      const first = await (await rig.submit({ agent: WAIT, leaseSec: 20 })).said("waiting");
      const [dropped, held] = [await rig.submit(), await rig.submit({ leaseSec: 20 })];
      await until(
        () => held.all("heartbeat").length >= 3 && first.all("heartbeat").at(-1)?.phase === "running",
      );
      expect(new Set(held.all("heartbeat").map(({ phase }) => phase))).toEqual(new Set(["preparing"]));
      expect(held.steps).toEqual([]);

      expect(await dropped.cancel()).toBe(202);
      expect((await dropped.ended()).outcome.detail).toBe("Cancelled: the lab changed its mind");
      expect(dropped.steps).toEqual(["finished"]);
      first.release();
      expect((await held.ended()).outcome.status).toBe("graded");
    });
  });

  describe("to the portal", () => {
    test("hello is repeated, outlasts an outage, and ends with no slots", async () => {
      expect(portal.hellos[0]).toEqual({
        url: rig.runner.url,
        slots: 1,
        scheduler: null,
        sandbox: "bubblewrap",
        advice: null,
        protocol: 3,
        datasets: [],
        version: expect.stringMatching(/^\d+\.\d+/),
        gpus: expect.any(Array),
        providers: [],
        draining: false,
        freeDiskMb: expect.any(Number),
      });
      await rig.stop();
      expect(portal.hellos.at(-1).slots).toBe(0);
      await portal.close();
      await rig.startUnheard({ clock });
      portal.hellos = [];
      await portal.listen();
      await until(() => portal.hellos.length >= 2);
      expect(portal.hellos[1].url).toBe(rig.runner.url);
    });

    test("each call is tried until it passes, events under one id and in order", async () => {
      const troubles = [
        503,
        401,
        429,
        "drop",
        { status: 307, headers: { location: "/elsewhere" } },
        "drop-reply",
      ];
      const tries = new Map();
      portal.intercept = ({ event, id, path }) => {
        if (event?.type === "run.heartbeat" || path.endsWith("hello")) return;
        const key = event ? id : path;
        tries.set(key, (tries.get(key) ?? 0) + 1);
        return troubles[tries.get(key) - 1];
      };
      const run = await rig.run({ agent: `echo hello; ${ANSWER}` });
      await rig.cleared();
      expect(run.outcome).toMatchObject({ status: "graded", score: 0.7 });
      expect(run.steps).toEqual(["started", "usage", "graded", "finished"]);
      expect(run.log()).toBe("hello\n");
      expect(
        [...tries.values()].filter((count) => count === troubles.length + 1).length,
      ).toBeGreaterThanOrEqual(7);
      expect(portal.calls.map(({ path }) => path)).not.toContain("/elsewhere");
    });

    test("an agent works on through an outage longer than a signature lasts, and nothing is lost", async () => {
      const run = await (await rig.submit({ agent: `${WAIT}; echo in the dark; ${ANSWER}` })).said("waiting");
      await portal.close();
      run.release();
      await until(() => spooled(run).includes("agentEnd"));
      clock.skewMs = 60 * MINUTE;
      await portal.listen();
      expect((await run.ended()).outcome).toMatchObject({ status: "graded", score: 0.7 });
      expect(run.log()).toBe("waiting\nin the dark\n");
    });

    test("a result spooled before the runner is killed is delivered by its next life, once", async () => {
      await rig.stop();
      await rig.spawn();
      portal.intercept = ({ event }) => (event && event.type !== "run.started" ? 503 : undefined);
      const run = await rig.submit({ agent: `echo hello; ${ANSWER}` });
      await until(() => spooled(run).includes("run.finished") && run.steps.includes("started"));
      await rig.stop("SIGKILL");

      portal.intercept = () => undefined;
      await restart();
      await rig.cleared();
      expect(run.steps).toEqual(["started", "usage", "graded", "finished"]);
      expect(run.outcome).toMatchObject({ status: "graded", score: 0.7 });
      expect(run.log()).toBe("hello\n");
    });

    test.for([
      [409, "run.heartbeat"],
      [404, "run.log"],
    ])("a %i for %s ends the attempt and drops its spool", async ([status, type]) => {
      const marker = uniqueSleep();
      const run = await rig.submit({ agent: `sleep ${marker} & ${WAIT}; echo more; wait`, leaseSec: 20 });
      await run.said("waiting");
      await until(() => processesWith(marker).length === 1);
      run.release();
      portal.intercept = ({ event }) => (event?.type === type ? status : undefined);
      await rig.cleared();
      expect(processesWith(marker)).toEqual([]);
      expect(run.steps).toEqual(["started"]);
    });

    test("an event that the portal cannot take is dropped, and the rest follow", async () => {
      portal.intercept = ({ event }) => (event?.data.agentEnd ? 400 : undefined);
      const run = await rig.run();
      expect(run.steps).toEqual(["started", "graded", "finished"]);
      expect(run.calls.filter(({ status }) => status === 400)).toHaveLength(1);
    });

    test("a bundle that a healthy portal never serves does not hold the run for ever", async () => {
      portal.intercept = ({ method }) => (method === "GET" ? 500 : undefined);
      const run = await rig.run({ leaseSec: 4 });
      expect(run.outcome).toMatchObject({ status: "infrastructure", detail: expect.stringContaining("500") });
    });

    test("a workspace that the portal refuses is our fault", async () => {
      portal.intercept = ({ method }) => (method === "PUT" ? 413 : undefined);
      expect((await rig.run()).outcome).toMatchObject({
        status: "infrastructure",
        detail: "The workspace could not be saved: the portal answered 413",
      });
    });
  });

  describe("stopping", () => {
    test("running and held attempts are reported as our fault, after the portal is told to send no more", async () => {
      const marker = uniqueSleep();
      const running = await (await rig.submit({ agent: `sleep ${marker} & ${WAIT}` })).said("waiting");
      const held = await rig.submit();
      const slotsAtEachEnd = [];
      portal.intercept = ({ event }) => {
        if (event?.type === "run.finished") slotsAtEachEnd.push(portal.hellos.at(-1).slots);
      };
      await restart();
      await rig.cleared();
      for (const run of [running, held]) {
        expect(run.outcome).toMatchObject({
          status: "infrastructure",
          detail: expect.stringContaining("stopped"),
        });
        expect(run.all("finished")[0].stopped).toBe(true);
      }
      expect(held.steps).toEqual(["finished"]);
      expect(slotsAtEachEnd[0]).toBe(0);
      expect(processesWith(marker)).toEqual([]);
    });

    test("with the portal down it still stops, and its next life tells of it", async () => {
      const run = await (await rig.submit({ agent: WAIT })).said("waiting");
      await portal.close();
      await rig.stop();
      await portal.listen();
      await restart();
      expect((await run.ended()).outcome.detail).toBe("The runner was stopped during the attempt.");
    });

    test("a second runner may not use the same folder", async () => {
      await expect(rig.start()).rejects.toThrow(/Another runner \(process \d+\) is using/);
      expect((await rig.run()).outcome.status).toBe("graded");
    });
  });
});
