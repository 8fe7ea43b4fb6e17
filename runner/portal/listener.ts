import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import { describeIssues } from "@/lib/contracts/common";
import { isRefusal, messageOf, Refusal } from "@/lib/contracts/errors";
import { problemReply, type ProblemCode } from "@/lib/contracts/problem";
import { MAX_MESSAGE_BYTES, type PortalMessage, portalMessageSchema } from "@/lib/contracts/protocol";
import type { RunnerSettings } from "@/lib/env";
import { verify } from "@/lib/formats/signature";
import type { RunnerClock } from "../clock";

const REQUEST_TIMEOUT_MS = 30_000;

export type Receive = (id: string, message: PortalMessage) => Promise<"accepted" | "duplicate">;

/** Takes the portal's signed messages, at any path, and hands on only those that are genuine and well formed. */
export async function listenForMessages(
  { host, port, secrets }: Pick<RunnerSettings, "host" | "port" | "secrets">,
  { clock, log, receive }: { clock: RunnerClock; log: Logger; receive: Receive },
): Promise<{ port: number; close(): Promise<void> }> {
  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method !== "POST") {
      return problem(
        response.setHeader("allow", "POST"),
        "wrong-method",
        "This is an Assay runner. Only its portal calls it.",
      );
    }
    try {
      const body = await readBody(request);
      const { id, text } = verify(secrets, (name) => request.headers[name]?.toString(), clock.now(), body);
      const outcome = await receive(id, parseMessage(text));
      response.writeHead(outcome === "accepted" ? 202 : 200, { "content-type": "application/json" });
      response.end(JSON.stringify({ outcome }));
    } catch (error) {
      if (isRefusal(error)) {
        log.warn({ from: request.socket.remoteAddress }, error.message);
        return problem(response, error.code, error.message);
      }
      if (request.complete) log.error({ err: error }, "A message could not be stored.");
      problem(response, "internal", "The runner could not store the message.");
    }
  }

  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS }, (...pair) => void handle(...pair));
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const advice = "Check ASSAY_RUNNER_HOST and ASSAY_RUNNER_PORT.";
    throw new Refusal("unavailable", `The runner cannot listen (${messageOf(cause)}). ${advice}`, { cause });
  }
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const refuse = () =>
      reject(new Refusal("too-large", `A message may be ${MAX_MESSAGE_BYTES} bytes at most.`));
    if (Number(request.headers["content-length"]) > MAX_MESSAGE_BYTES) return refuse();
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_MESSAGE_BYTES) refuse();
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

export function parseMessage(text: string): PortalMessage {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw new Refusal("invalid", "The message is not JSON.", { cause });
  }
  const parsed = portalMessageSchema.safeParse(value);
  if (!parsed.success)
    throw new Refusal("invalid", `The message is malformed. ${describeIssues(parsed.error)}.`);
  return parsed.data;
}

function problem(response: ServerResponse, code: ProblemCode, detail: string): void {
  const { status, headers, body } = problemReply(code, detail);
  // Closing is what stops a sender whose body was refused unread.
  response.writeHead(status, { ...headers, connection: "close" }).end(body);
}
