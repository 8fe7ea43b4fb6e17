import {
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as send,
  type ServerResponse,
} from "node:http";
import type { Socket } from "node:net";
import { pipeline } from "node:stream";

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;
const MAX_HEADER_BYTES = 128 * 1024;

interface Relay {
  request: IncomingMessage;
  response: ServerResponse;
  target: URL;
  far: Socket;
}

/** Carries one plain HTTP request and its reply. Gives the reply's status, and rejects if it cannot be passed on. */
export async function relay({ request, response, target, far }: Relay): Promise<number> {
  response.on("close", () => far.destroy());
  const onward = send({
    createConnection: () => far,
    method: request.method,
    path: target.pathname + target.search,
    headers: { ...endToEnd(request.headers), host: target.host },
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  // A site may answer before it has read all. The rest is dropped, or the client could never finish sending it.
  request.pipe(onward).on("close", () => request.unpipe(onward).resume());
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    onward.on("response", resolve).on("error", reject);
    onward.on("close", () => reject(new Error("It closed the connection.")));
  });
  // A reply with no stated length would otherwise look whole when its connection is reset.
  onward.on("error", () => reply.complete || response.destroy());
  const status = reply.statusCode ?? 0;
  if (status < 200) throw new Error(`It answered ${status}.`);
  const headers = endToEnd(reply.headers);
  delete headers["transfer-encoding"];
  // This sends the head at once. `flushHeaders` would too, but it encodes the head's bytes as UTF-8.
  response.writeHead(status, headers).write(Buffer.alloc(0));
  pipeline(reply, response, () => undefined);
  return status;
}

/** The length goes last: once Node knows it, it recodes Content-Disposition, and throws at a name beyond ASCII. */
function endToEnd({ "content-length": length, ...headers }: IncomingHttpHeaders): IncomingHttpHeaders {
  const passed = Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name));
  return { ...Object.fromEntries(passed), ...(length && { "content-length": length }) };
}
