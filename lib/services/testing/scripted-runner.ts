import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { portalMessageSchema, RUNNER_HEADER } from "@/lib/contracts/protocol";
import {
  BODY_DIGEST_HEADER,
  newMessageId,
  requestPayload,
  sha256,
  sign,
  verify,
} from "@/lib/formats/signature";
import { ok } from "./caller";
import { listenOnLoopback } from "./http";
import { until } from "./until";

/**
 * A runner that says only what a test tells it to, for the orders of events that a real one never sends.
 * `answers` are the statuses of its first replies.
 */
export async function scriptedRunner(
  portal,
  { name = "scripted", slots = 100, sandbox = "bubblewrap", answers = [] } = {},
) {
  const { id, secret } = await ok(portal.maintainer.post("/runners", { name }));
  const now = () => portal.ctx.clock.now();
  const server = await listenOnLoopback(async (request, response) => {
    const body = await buffer(request);
    const signed = verify(runner.secrets, (header) => request.headers[header], now(), body);
    const status = answers.shift() ?? 202;
    const message = {
      id: signed.id,
      headers: request.headers,
      ...portalMessageSchema.parse(JSON.parse(signed.text)),
    };
    runner.deliveries.push(message);
    if (status === 202 && !runner.accepted.some(({ id }) => id === message.id)) runner.accepted.push(message);
    response.writeHead(status, { location: `${server.url}/elsewhere` }).end();
  });
  onTestFinished(server.close);

  let taken = 0;
  const runner = {
    id,
    url: server.url,
    secrets: [secret],
    deliveries: [],
    accepted: [],
    ofType: (type) => runner.accepted.filter((message) => message.type === type).map(({ data }) => data),
    nextRequest: () =>
      until(() => runner.ofType("run.requested")[taken]).then((request) => (taken++, request)),

    signedEvent(
      type,
      { run, attempt, taskVersion },
      data = {},
      { id: messageId = newMessageId(), at = now() } = {},
    ) {
      const body = JSON.stringify({
        type,
        timestamp: at.toISOString(),
        data: { run, attempt, taskVersion, ...data },
      });
      return { body, headers: { [RUNNER_HEADER]: id, ...sign(runner.secrets, messageId, at, body) } };
    },
    post: (event) => portal.visitor.send("POST", "/runner/events", event),
    send: (...event) => runner.post(runner.signedEvent(...event)),

    signedRequest(method, path, body = undefined) {
      const digest = sha256(body ?? "");
      const signature = sign(
        runner.secrets,
        newMessageId(),
        now(),
        requestPayload(method, `/api/v1${path}`, digest),
      );
      return { body, headers: { [RUNNER_HEADER]: id, [BODY_DIGEST_HEADER]: digest, ...signature } };
    },
    request: (method, path, body) =>
      portal.visitor.send(method, path, runner.signedRequest(method, path, body)),
    /** The portal does not open what it is sent, so any bytes will do until something reads them. */
    upload: ({ attempt }, kind, content, query = {}) =>
      runner.request(
        "PUT",
        `/runner/attempts/${attempt}/${kind}?${new URLSearchParams({ hash: sha256(content), ...query })}`,
        content,
      ),
    hello: (change = {}) =>
      runner.request(
        "POST",
        "/runner/hello",
        JSON.stringify({ url: server.url, slots, sandbox, advice: null, ...change }),
      ),

    start: (request) => runner.send("run.started", request, { sandbox }),
    grade: (request, value) => runner.send("run.graded", request, { results: { main: { value } } }),
    finish: (request, status = "graded", detail = null) =>
      runner.send("run.finished", request, { status, detail, timings: {} }),
    /** Starts the next run, and gives its request. */
    async begin() {
      const request = await runner.nextRequest();
      await ok(runner.start(request));
      return request;
    },
    /** A number is graded, null is the agent's failure, and "fault" is ours. */
    async end(request, value, timings = {}) {
      if (typeof value === "number") await ok(runner.grade(request, value));
      const status = value === "fault" ? "infrastructure" : value === null ? "failed" : "graded";
      await ok(runner.send("run.finished", request, { status, detail: null, timings }));
    },
    /** Takes the next runs to their end, one for each value. */
    async complete(...values) {
      for (const value of values) await runner.end(await runner.begin(), value);
    },
  };
  await ok(runner.hello());
  return runner;
}
