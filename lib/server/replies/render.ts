import { once } from "node:events";
import { createServer, get, type IncomingMessage, type RequestListener } from "node:http";
import { duplexPair } from "node:stream";
import type { Address } from "./address";

/** A page that never ends must not hold up all who ask for it later. */
const PATIENCE_MS = 2 * 60 * 1000;

export interface Rendered {
  status: number;
  headers: IncomingMessage["headers"];
  body: Buffer;
}

/**
 * Asks the app as a visitor would, over a connection in memory. So no cookie or token can shape a reply that others
 * will get, and a client that leaves ends nothing that they are waiting for. A reply that is cut short throws.
 */
export function renderer(app: RequestListener, host: string): (address: Address) => Promise<Rendered> {
  const server = createServer(app);
  return async ({ path, headers }) => {
    const [ours, theirs] = duplexPair();
    theirs.once("close", () => ours.push(null));
    server.emit("connection", theirs);
    try {
      const asked = get({
        path,
        headers: { ...headers, host, connection: "keep-alive" },
        signal: AbortSignal.timeout(PATIENCE_MS),
        createConnection: () => ours,
      });
      const [reply] = (await once(asked, "response")) as [IncomingMessage];
      const body = Buffer.concat((await reply.toArray()) as Buffer[]);
      return { status: reply.statusCode!, headers: reply.headers, body };
    } finally {
      ours.destroy();
      theirs.destroy();
    }
  };
}

/**
 * React marks a part that threw after the 200 was sent: in HTML by its digest, and in the router's data by a row.
 * A part that is left to the browser, such as a chart, has an empty digest or Next's own.
 */
const FAILED_PART =
  /data-dgst="(?!"|BAILOUT_TO_CLIENT)|\$RX\("[^"]*","(?!"|BAILOUT_TO_CLIENT)|:E\{\\?"digest\\?":/;

export const isWhole = ({ status, body }: Rendered) =>
  status === 200 && !FAILED_PART.test(body.toString("latin1"));
