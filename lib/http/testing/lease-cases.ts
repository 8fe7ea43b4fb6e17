import { tarGz } from "@/lib/formats/bundle/testing/archives";
import { sha256 } from "@/lib/formats/signature";
import { ok } from "@/lib/services/testing/caller";
import { agentArchive } from "@/lib/services/testing/fixtures";
import { onlyRunner } from "./statuses";

/** The runner's request for a run that has begun and never ends. */
async function held(scene) {
  const { callers, runner } = scene;
  if (!scene.held) {
    const { runs } = await ok(callers.owner.submit(agentArchive("held"), { smoke: "true" }));
    do scene.held = await runner.nextRequest();
    while (scene.held.run !== runs[0].id);
    await ok(runner.start(scene.held));
  }
  return scene.held;
}

const ofAttempt =
  (part, options = {}) =>
  async (scene) => [`/runner/attempts/${(await held(scene)).attempt}/${part}`, options];

async function heartbeat(scene) {
  const event = scene.runner.signedEvent("run.heartbeat", await held(scene), { phase: "running" });
  return ["/runner/events", { body: event.body, signed: event }];
}

const logs = tarGz({ notes: "None." });
const hash = sha256(logs);
const step = { kind: "agent", start: 0, end: 1, records: [{ type: "notice", text: "Cut." }] };
const AT = "/runner/attempts/{id}";

export const leaseCases = [
  [
    "POST /runner/hello",
    ({ runner }) => [
      "/runner/hello",
      { json: { url: runner.url, slots: 100, sandbox: "bubblewrap", advice: null } },
    ],
    onlyRunner(),
  ],
  ["POST /runner/events", heartbeat, onlyRunner()],
  ["POST /runner/poll", () => ["/runner/poll", { json: { waitSec: 0 } }], onlyRunner()],
  [`GET ${AT}/{kind}`, ofAttempt("agent"), onlyRunner()],
  [`GET ${AT}/{kind}`, ofAttempt("task"), onlyRunner()],
  [`POST ${AT}/{kind}`, ofAttempt("logs", { json: { hash } }), onlyRunner()],
  [`PUT ${AT}/{kind}`, ofAttempt(`logs?hash=${hash}`, { body: logs }), onlyRunner()],
  [`GET ${AT}/secrets`, ofAttempt("secrets"), onlyRunner()],
  [`GET ${AT}/key`, ofAttempt("key"), onlyRunner()],
  [`GET ${AT}/trajectory`, ofAttempt("trajectory"), onlyRunner()],
  [`POST ${AT}/trajectory`, ofAttempt("trajectory", { json: step }), onlyRunner()],
  [`POST ${AT}/findings`, ofAttempt("findings", { json: { kind: "leaf", after: 0 } }), onlyRunner()],
  [`POST ${AT}/allowance`, ofAttempt("allowance", { json: { wantNanoUsd: 0 } }), onlyRunner()],
  // No model judges or inspects this run, so not even its own runner gets a key or a dossier.
  [`GET ${AT}/judges`, ofAttempt("judges"), onlyRunner(404)],
  [`POST ${AT}/judge-allowance`, ofAttempt("judge-allowance", { json: { wantNanoUsd: 0 } }), onlyRunner(404)],
  [`GET ${AT}/dossier`, ofAttempt("dossier"), onlyRunner(404)],
];
