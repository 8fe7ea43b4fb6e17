import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { HELLO_INTERVAL_SEC, RUNNER_HEADER, runnerPaths } from "../../lib/contracts/protocol";
import { BODY_DIGEST_HEADER, newMessageId, requestPayload, sha256, sign } from "../../lib/formats/signature";

/** A runner that says only what a test tells it to, so that a page can be seen at each moment of a run. */
export async function startScriptedRunner(portalUrl, { id, secret }, offers = {}, onRequest = () => {}) {
  async function request(method, path, body) {
    const digest = sha256(body);
    const signed = path === runnerPaths.events ? body : requestPayload(method, path, digest);
    const signature = { ...sign([secret], newMessageId(), new Date(), signed), [BODY_DIGEST_HEADER]: digest };
    const reply = await fetch(portalUrl + path, {
      method,
      body,
      headers: { [RUNNER_HEADER]: id, ...signature },
    });
    expect(reply.status, await reply.text()).toBe(200);
  }

  const requests = new Map();
  let held = null;
  const server = createServer(async (request, response) => {
    const { type, data } = await json(request);
    response.writeHead(202).end();
    if (type !== "run.requested") return;
    requests.set(data.attempt, data);
    await onRequest(data, send);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const url = `http://127.0.0.1:${server.address().port}`;
  const greeting = { url, slots: 1, sandbox: "bubblewrap", advice: null, protocol: 2, ...offers };
  const hello = () => request("POST", runnerPaths.hello, JSON.stringify(greeting));
  const send = (type, data) =>
    request(
      "POST",
      runnerPaths.events,
      JSON.stringify({ type, timestamp: new Date(), data: { ...held, ...data } }),
    );
  await hello();
  // These fail while the portal is down, or between attempts.
  const pulse = setInterval(
    () => Promise.allSettled([hello(), held && send("run.heartbeat", { phase: "running" })]),
    HELLO_INTERVAL_SEC * 1000,
  );

  let [taken, sequence] = [0, 0];
  return {
    send,
    async startNext() {
      await expect.poll(() => requests.size).toBeGreaterThan(taken);
      const { run, attempt, taskVersion } = [...requests.values()][taken++];
      [held, sequence] = [{ run, attempt, taskVersion }, 0];
      await send("run.started", { sandbox: "bubblewrap" });
    },
    log: (source, text) => send("run.log", { sequence: sequence++, source, text }),
    save: (kind, archive) =>
      request("PUT", `${runnerPaths.attempt(held.attempt, kind)}?hash=${sha256(archive)}`, archive),
    stop() {
      clearInterval(pulse);
      server.closeAllConnections();
      return once(server.close(), "close");
    },
  };
}
