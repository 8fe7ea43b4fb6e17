import http, { type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import { LIMITS } from "./limits";

/** Some servers close an idle connection after 5 s unannounced, and a call sent just then would be charged. */
const IDLE_MS = 4000;

export class UpstreamSilence extends Error {
  constructor(
    readonly code: string,
    /** The provider may have had the request, and may bill for it. */
    readonly sent: boolean,
  ) {
    super(code);
  }
}

export interface UpstreamRequest {
  url: string;
  headers: OutgoingHttpHeaders;
  /** With none it is a GET. */
  body: Buffer | null;
  /** Breaks it off, its reply too. */
  signal?: AbortSignal;
}

/** One run's connections to its providers. Redirects are not followed. */
export class Upstream {
  private readonly plain = new http.Agent({ keepAlive: true, timeout: IDLE_MS });
  private readonly secure = new https.Agent({ keepAlive: true, timeout: IDLE_MS });
  private closed = false;

  /** Resolves when the reply's headers are in. */
  send({ url, headers, body, signal }: UpstreamRequest): Promise<IncomingMessage> {
    if (this.closed) return Promise.reject(new UpstreamSilence("closed", false));
    return new Promise((resolve, reject) => {
      const tls = url.startsWith("https:");
      const request = (tls ? https : http).request(url, {
        method: body ? "POST" : "GET",
        agent: tls ? this.secure : this.plain,
        headers: {
          ...headers,
          "accept-encoding": "identity",
          ...(body && { "content-type": "application/json" }),
        },
        timeout: LIMITS.connectSec * 1000,
        signal,
      });
      let connected = false;
      request.on("socket", (socket) => {
        const onConnected = () => {
          connected = true;
          request.setTimeout(LIMITS.silenceSec * 1000);
        };
        if (request.reusedSocket) onConnected();
        else socket.once(tls ? "secureConnect" : "connect", onConnected);
      });
      request.on("timeout", () => request.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
      request.on("error", ({ code }: NodeJS.ErrnoException) =>
        reject(new UpstreamSilence(code ?? "no answer", connected)),
      );
      request.on("response", resolve).end(body);
    });
  }

  /** Breaks off the calls in flight. */
  close(): void {
    this.closed = true;
    this.plain.destroy();
    this.secure.destroy();
  }
}

/** Null if the reply broke off, or is over the limit. */
export async function readReply(reply: IncomingMessage): Promise<string | null> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of reply as AsyncIterable<Buffer>) {
      if ((bytes += chunk.length) > LIMITS.replyBytes) return null;
      chunks.push(chunk);
    }
  } catch {
    return null;
  }
  return Buffer.concat(chunks).toString();
}

/** No others cross the gateway: some choose the account to bill, and some tell of it. */
const TO_PROVIDER =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|originator|session[-_]id|thread-id|x-app|x-(codex|openai|claude-code)-.+)$/;
const TO_AGENT =
  /^(content-type|(x-)?request-id|x-should-retry|openai-model|x-reasoning-included|x-codex-turn-state)$/;

const only = (pattern: RegExp) => (headers: IncomingHttpHeaders) =>
  Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) => (pattern.test(name) ? [[name, String(value)]] : [])),
  );

export const headersForProvider: (headers: IncomingHttpHeaders) => Record<string, string> = only(TO_PROVIDER);
export const headersForAgent: (headers: IncomingHttpHeaders) => Record<string, string> = only(TO_AGENT);
