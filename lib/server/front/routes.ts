import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { ownPath } from "../root";

export interface ServedRoute {
  /** Such as /runs/{id}. There are only so many, so a metric may be labelled with it. */
  name: string;
  /** Null where that is not ours to say. */
  methods: readonly string[] | null;
}

export const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const READING = ["GET", "HEAD"];

export const ASSETS: ServedRoute = { name: "/_next/static", methods: READING };
const OTHER: ServedRoute = { name: "other", methods: null };

function methodsOf(file: string): string[] {
  if (file.endsWith("page.tsx")) return READING;
  const source = readFileSync(ownPath("app", file), "utf8");
  // Next answers HEAD with GET, and OPTIONS by itself.
  const handles = (method: string) => new RegExp(`\\b(const|function|as) ${method}\\b`).test(source);
  return METHODS.filter((method) => method === "OPTIONS" || handles(method === "HEAD" ? "GET" : method));
}

function describe(file: string) {
  const segments = path.dirname(file).split(path.sep);
  const parts = segments
    .filter((segment) => segment !== ".")
    .map((segment) => {
      if (segment.startsWith("[[")) return { rank: 2, pattern: "(/.*)?" };
      if (segment.startsWith("[...")) return { rank: 2, pattern: "/.+" };
      if (segment.startsWith("[")) return { rank: 1, pattern: "/[^/]+" };
      return { rank: 0, pattern: `/${segment.replaceAll(".", "\\.")}` };
    });
  return {
    name: path.posix.join("/", ...segments).replace(/\[+([.\w]+)\]+/g, "{$1}"),
    methods: methodsOf(file),
    pattern: new RegExp(`^${parts.map(({ pattern }) => pattern).join("") || "/"}$`),
    rank: parts.map(({ rank }) => rank).join(""),
  };
}

/** Finds the route that Next will give a path to. As there, a fixed segment wins over a parameter. */
export function routeFinder(): (pathname: string) => ServedRoute {
  const routes = readdirSync(ownPath("app"), { recursive: true, encoding: "utf8" })
    .filter((file) => ["page.tsx", "route.ts"].includes(path.basename(file)))
    .map(describe)
    .sort((a, b) => a.rank.localeCompare(b.rank));
  return (pathname) =>
    pathname.startsWith(`${ASSETS.name}/`)
      ? ASSETS
      : (routes.find(({ pattern }) => pattern.test(pathname)) ?? OTHER);
}
