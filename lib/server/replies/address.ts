import type { IncomingMessage } from "node:http";
import type { Endpoint } from "@/lib/contracts/api/endpoint";
import { endpoints } from "@/lib/contracts/api/endpoints";
import { embedQuerySchema } from "@/lib/contracts/api/exports";

/** What is the same for everyone until a result changes. One that names a benchmark shows no other's results. */
const SHARED_PATHS = [
  /^\/$/,
  /^\/(benchmarks|embed)\/(?<benchmark>[\w-]+)(\/.+)?$/,
  /^\/api\/v1\/benchmarks\/(?<benchmark>[\w-]+)\/((leaderboard|badge)(\.\w+)?|compare)$/,
];

/** What shows no live result. */
const UNCHANGING_PATH = /^\/(method|manual(\/[\w-]+)*|(api\/v1\/)?snapshots\/\w+(\/leaderboard\.\w+)?)$/;

/** Pages take the same parameters as the API does. A request with any other is served, and never cached. */
const PARAMETERS = new Set([
  // Of a long board. The API gives every row.
  "page",
  ...Object.keys(embedQuerySchema.shape),
  ...Object.values<Endpoint>(endpoints)
    .filter(({ method, path }) => method === "GET" && path.startsWith("/benchmarks/"))
    .flatMap(({ query }) => Object.keys(query?.shape ?? {})),
]);

/** Other sites add these to a link, and all who follow it send the same. */
const TRACKING = /^(utm_\w+|ref)$/;

/** Any other page is rendered again in the browser, from the address as typed, and the two must agree. */
const NO_SCRIPTS = /^\/(api|embed)\//;

/** With these, Next's router asks for a part of a page. */
const ROUTER_HEADERS = /^(rsc|next-url|next-router-[a-z-]+)$/;
const ROUTER_PARAMETER = "_rsc";

/** All of a request that its reply may depend on. The app is shown nothing else of it. */
export interface Address {
  path: string;
  headers: Record<string, string>;
  benchmark: string | undefined;
  unchanging: boolean;
}

/** Null for a request that must reach the app as it came. */
export function sharedAddress({ method, url = "", headers }: IncomingMessage): Address | null {
  if (method !== "GET" && method !== "HEAD") return null;
  const parsed = URL.parse(`http://portal${url}`);
  // One that is spelled oddly is redirected, or refused, by the app.
  if (!parsed || parsed.pathname !== url.split("?")[0]) return null;
  const { pathname, searchParams } = parsed;
  const shared = [...SHARED_PATHS, UNCHANGING_PATH].map((pattern) => pattern.exec(pathname)).find(Boolean);
  // The API refuses a bad token even where it needs none.
  if (!shared || (pathname.startsWith("/api/") && headers.authorization)) return null;

  const query = [...searchParams].filter(([name]) => !TRACKING.test(name));
  if (query.some(([name]) => !PARAMETERS.has(name) && name !== ROUTER_PARAMETER)) return null;
  const search = new URLSearchParams(query.filter(([, value]) => value !== ""));
  search.sort();
  const routerHeaders = Object.keys(headers)
    .filter((name) => ROUTER_HEADERS.test(name))
    .sort();
  return {
    path: NO_SCRIPTS.test(pathname) ? `${pathname}${search.size > 0 ? `?${search}` : ""}` : url,
    headers: Object.fromEntries(routerHeaders.map((name) => [name, String(headers[name])])),
    benchmark: shared.groups?.benchmark,
    unchanging: UNCHANGING_PATH.test(pathname),
  };
}
