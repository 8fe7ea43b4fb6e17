import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ownPath } from "@/lib/server/root";

export async function listenOnLoopback(handler) {
  // It shares a thread with its client, so after a long stall it could close a connection just as that is reused.
  const server = createServer({ keepAliveTimeout: 0 }, handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => (server.closeAllConnections(), once(server.close(), "close")),
  };
}

/** The API's route files, each with its path in OpenAPI's notation. Fixed segments come before parameters. */
export async function apiRoutes(load = (folder) => import(ownPath("app", "api", "v1", folder, "route.ts"))) {
  const root = ownPath("app", "api", "v1");
  const folders = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith("route.ts") && !file.includes("..."))
    .map((file) => path.dirname(file))
    .sort((a, b) => a.split("[").length - b.split("[").length);
  return Promise.all(
    folders.map(async (folder) => ({
      path: `/${folder.replace(/\[(\w+)\]/g, "{$1}")}`,
      pattern: new RegExp(`^/api/v1/${folder.replace(/\[(\w+)\]/g, "(?<$1>[^/]+)")}$`),
      handlers: await load(folder),
    })),
  );
}

/** Serves the real route files over real HTTP, without the build that Next would need. */
export async function serveApi(load = undefined) {
  const routes = await apiRoutes(load);
  return listenOnLoopback(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const route = routes.find(({ pattern }) => pattern.test(url.pathname));
    if (!route?.handlers[method]) return outgoing.writeHead(405).end();
    const body = method === "GET" ? null : Readable.toWeb(incoming);
    const response = await route.handlers[method](
      new Request(url, { method, headers, body, duplex: "half" }),
      {
        params: Promise.resolve({ ...route.pattern.exec(url.pathname).groups }),
      },
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    await pipeline(response.body, outgoing).catch(() => {});
  });
}
