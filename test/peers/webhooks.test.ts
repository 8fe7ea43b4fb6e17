import { usePython } from "./python";
import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { RUNNER_HEADER } from "@/lib/contracts/protocol";
import { runners } from "@/lib/db";
import { ok, refused } from "@/lib/services/testing/caller";
import { addBenchmark, agentArchive } from "@/lib/services/testing/fixtures";
import { listenOnLoopback } from "@/lib/services/testing/http";
import { realRunner } from "@/lib/services/testing/real-runner";
import { until } from "@/lib/services/testing/until";
import { useBuiltPortal } from "../support/built-portal";

vi.hoisted(() => vi.stubEnv("NODE_ENV", "production"));

const portal = useBuiltPortal();
const python = usePython("signing.py");
const message = (type, data) => JSON.stringify({ type, timestamp: new Date().toISOString(), data });
const MISMATCH = { refused: "No matching signature found" };

test("a runner that signs with Python's package is heard, and verifies what the portal sends it", async () => {
  await addBenchmark(portal.ctx, { runs_per_task: 1, default_stat: "mean" });
  const { id, secret } = await ok(portal.maintainer.post("/runners", { name: "python" }));
  const received = [];
  const { url, close } = await listenOnLoopback(async (request, response) => {
    received.push({ headers: request.headers, body: String(await buffer(request)) });
    response.writeHead(202).end();
  });
  onTestFinished(close);
  const post = (path, body, headers) =>
    portal.visitor.send("POST", path, { body, headers: { [RUNNER_HEADER]: id, ...headers } });

  const hello = JSON.stringify({ url, slots: 1, sandbox: "bubblewrap", advice: null });
  const greeting = await python(["sign_request", secret, "POST", "/api/v1/runner/hello", hello]);
  await ok(post("/runner/hello", hello, greeting));

  const lab = await portal.lab("a");
  const submission = await ok(lab.submit(agentArchive()));
  const { headers, body } = await until(() => received[0]);
  const { type, data } = (await python(["verify", secret, headers, body])).message;
  expect([type, data.run]).toEqual(["run.requested", submission.runs[0].id]);
  expect(await python(["verify", secret, headers, body.replace(data.run, randomUUID())])).toEqual(MISMATCH);
  expect(await python(["verify", secret, { ...headers, "webhook-id": "msg_2" }, body])).toEqual(MISMATCH);

  const { run, attempt, taskVersion } = data;
  const line = message("run.log", {
    run,
    attempt,
    taskVersion,
    sequence: 0,
    source: "agent",
    text: "Grüße 😀",
  });
  const signature = await python(["sign_message", secret, line]);
  const altered = await post("/runner/events", line.replace("ü", "u"), signature);
  expect(altered).toMatchObject(refused(401, /signature does not match/));
  expect(await ok(post("/runner/events", line, signature))).toMatchObject({ outcome: "applied" });
  expect(String(await lab.read(`/runs/${run}/logs/download`))).toContain("Grüße 😀");

  // During a rotation, a message has two signatures.
  const rotated = await ok(portal.maintainer.post(`/runners/${id}/secret`));
  await ok(lab.post(`/submissions/${submission.id}/cancel`));
  const cancellation = await until(() => received[1]);
  for (const either of [secret, rotated.secret]) {
    const verified = await python(["verify", either, cancellation.headers, cancellation.body]);
    expect(verified).toMatchObject({ message: { type: "run.cancelled" } });
  }
});

test("the runner takes a message that Python's package signed, and no altered one", async () => {
  const { secret } = await realRunner(portal);
  const { url } = await until(async () =>
    (await portal.ctx.db.select().from(runners)).find(({ url }) => url),
  );
  const ids = { run: randomUUID(), attempt: randomUUID(), taskVersion: "a".repeat(64) };
  const body = message("run.cancelled", { ...ids, reason: "Zoë asked." });
  const headers = await python(["sign_message", secret, body]);
  const statusOf = async (body) => (await fetch(url, { method: "POST", headers, body })).status;
  expect(await statusOf(body.replace("ë", "e"))).toBe(401);
  expect(await statusOf(body)).toBe(202);
});
