import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { API_ROOT, endpoints } from "@/lib/contracts/api/endpoints";
import { expectAudited } from "@/lib/http/testing/audited";
import { CASES } from "@/lib/http/testing/cases";
import { leaseCases } from "@/lib/http/testing/lease-cases";
import { pageCases } from "@/lib/http/testing/page-cases";
import { scene } from "@/lib/http/testing/scene";
import { ANYONE, NOBODY } from "@/lib/http/testing/statuses";
import { openSession } from "@/lib/services/accounts/sessions";
import { newToken } from "@/lib/services/crypto";
import { useBuiltPortal } from "./support/built-portal";
import { ROOT } from "./support/portal";

vi.hoisted(() => vi.stubEnv("NODE_ENV", "production"));

const portal = useBuiltPortal();

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const built = (name) => JSON.parse(readFileSync(path.join(ROOT, ".next", "server", name), "utf8"));

/** All that the build serves, as "METHOD /path". Next's own error pages and the icon have no source of ours to ask. */
function servedRoutes() {
  const files = Object.keys(built("app-paths-manifest.json")).filter((file) => !/^\/(_|icon)/.test(file));
  const routes = files.flatMap((file) => {
    const address = path.dirname(file).replace(/\[+([.\w]+)\]+/g, "{$1}");
    if (file.endsWith("/page")) return `GET ${address}`;
    const source = readFileSync(path.join(ROOT, "app", `${file}.ts`), "utf8");
    return METHODS.filter((method) => new RegExp(`\\b${method}\\b`).test(source)).map(
      (method) => `${method} ${address}`,
    );
  });
  const { node, edge } = built("server-reference-manifest.json");
  return [...routes, ...Object.keys({ ...node, ...edge }).map((id) => `server action ${id}`)];
}

const inApi = ([route, request, expected], name = route) => ({
  ...{ name, route: route.replace(" ", ` ${API_ROOT}`), expected },
  async request(given) {
    const [address, options] = await request(given);
    return [API_ROOT + address, options];
  },
});

const inBrowser = ([route, request, expected]) => ({ name: route, route, request, expected, page: true });

const TABLE = [
  ...pageCases.map(inBrowser),
  ...leaseCases.map((row) => inApi(row)),
  inApi(["GET /openapi.json", () => ["/openapi.json"], ANYONE]),
  ...METHODS.map((method) => inApi([`${method} /{...unknown}`, () => ["/nowhere"], NOBODY])),
  ...CASES.map(([name, ...row]) =>
    inApi([`${endpoints[name].method} ${endpoints[name].path}`, ...row], name),
  ),
  // Last, as it ends their sessions.
  inBrowser(["POST /api/auth/{...nextauth}", () => ["/api/auth/signout"], Array(6).fill(302)]),
];

test(
  "who may do what: every route and server action, as each kind of caller",
  { timeout: 600_000 },
  async () => {
    expect(new Set(TABLE.map(({ route }) => route))).toEqual(new Set(servedRoutes()));
    const given = await scene(portal);
    const { callers, runner } = given;
    const session = newToken();
    await openSession(portal.ctx, (await callers.maintainer.read("/me")).user.id, session);

    for (const { name, route, request, expected, page } of TABLE) {
      const [method] = route.split(" ");
      const statuses = {};
      // The runner goes first, so that it is refused what is still there to be had.
      for (const who of ["runner", ...Object.keys(callers)]) {
        const [address, { json, signed, ...options } = {}] = await request(given);
        const body = json === undefined ? options.body : JSON.stringify(json);
        const signature = () =>
          signed ?? runner.signedRequest(method, address.slice(page ? 0 : API_ROOT.length), body);
        const signedIn = page && who === "maintainer" && { headers: { cookie: `assay.session=${session}` } };
        const { headers } = signedIn || (callers[who] ?? signature());
        async function send() {
          const asked = { method, body, headers: { ...headers, ...options.headers }, redirect: "manual" };
          const response = await fetch(portal.url + address, asked);
          await response.arrayBuffer();
          return response.status;
        }
        const acts = who === "maintainer" && method !== "GET" && !page;
        statuses[who] = await (acts ? expectAudited(portal, name, send) : send());
      }
      const wanted = Object.fromEntries(Object.keys(callers).map((who, at) => [who, expected[at]]));
      expect.soft(statuses, name).toEqual({ ...wanted, runner: expected[6] ?? wanted.visitor });
    }
  },
);
