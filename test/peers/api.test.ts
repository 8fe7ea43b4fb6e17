import { usePython } from "./python";
import { expect, test, vi } from "vitest";
import { RUNNER_HEADER } from "@/lib/contracts/protocol";
import { fuzzing } from "@/lib/formats/testing/fuzzing";
import { openApiDocument } from "@/lib/http/openapi";
import { scene } from "@/lib/http/testing/scene";
import { useBuiltPortal } from "../support/built-portal";
import { realRequest } from "./real-requests";

vi.hoisted(() => vi.stubEnv("NODE_ENV", "production"));

const portal = useBuiltPortal();
const schemathesis = usePython("fuzz_api.py");

const { seed, numRuns: examples } = fuzzing(15);
/** Each one's place among a row's statuses. */
const PLACES = { visitor: 0, owner: 4, maintainer: 5, runner: 6 };
/** A poll would otherwise be held for up to 25 seconds. */
const PINNED = { poll: { waitSec: 0 } };
/** What was stored must not break these. */
const READS = [
  "/benchmarks/bench",
  "/benchmarks/bench/leaderboard",
  "/audit?by=anyone",
  "/queue",
  "/runners",
];

const operations = Object.entries(openApiDocument("").paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, { operationId }]) => [
    operationId,
    { operationId, path, method: method.toUpperCase() },
  ]),
);

let served;

test.each(operations)(
  "%s gets no 5xx, and no reply outside its schema",
  { timeout: 3_600_000 },
  async (name, operation) => {
    served ??= await portal.visitor.read("/openapi.json");
    const given = await scene(portal);
    const [request, expected] = realRequest(operation);
    const [address, { json, body, signed } = {}] = await request(given);
    const names = Object.keys(PLACES).filter((who) => PLACES[who] < expected.length);
    const headersOf = (who) => given.callers[who]?.headers ?? { [RUNNER_HEADER]: given.runner.id };
    const best = expected.at(-1) === 403 ? expected[PLACES.owner] : expected.at(-1);

    const { statuses, failures } = await schemathesis({
      ...{
        seed,
        examples,
        operation: name,
        method: operation.method,
        pinned: PINNED[name] ?? null,
        secret: given.runner.secrets[0],
      },
      document: { ...served, webhooks: {}, paths: { [operation.path]: served.paths[operation.path] } },
      callers: Object.fromEntries(names.map((who) => [who, headersOf(who)])),
      admitted: names.filter((who) => expected[PLACES[who]] === best),
      real: {
        url: `${portal.url}/api/v1${address}`,
        json: signed ? JSON.parse(body) : json,
        bytes: signed ? undefined : body?.toString("base64"),
      },
    });

    expect.soft(failures).toEqual([]);
    for (const who of names) expect.soft(statuses[who], `replies to the ${who}`).not.toEqual({});
    const seen = Object.values(statuses).flatMap(Object.keys);
    expect.soft(seen, "the real request's status").toContain(String(best));
    for (const path of READS) expect.soft((await portal.maintainer.get(path)).status, path).toBeLessThan(500);
  },
);
