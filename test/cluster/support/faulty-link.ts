import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * Stands between a client and a server of the test's own. `fault(request, body)` may change the body in place, and may
 * give a `status` to answer with, or the bytes of the reply after which to `cut` the connection.
 */
export async function faultyLink(target) {
  const link = { seen: [], fault: () => undefined };
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request);
    link.seen.push({ method, url, headers });
    const { status, cut } = (await link.fault(request, body)) ?? {};
    if (status) return response.writeHead(status).end();
    const onward = send(new URL(url, target), { method, headers }, async (reply) => {
      const content = await buffer(reply);
      response.writeHead(reply.statusCode, reply.headers);
      if (cut < content.length) response.write(content.subarray(0, cut), () => response.socket.end());
      else response.end(content);
    });
    onward.on("error", () => response.destroy()).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.url = `http://127.0.0.1:${server.address().port}`;
  link.close = () => server.close().closeAllConnections();
  return link;
}
