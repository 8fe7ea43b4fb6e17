import { createReadStream } from "node:fs";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";

export type OutgoingBody = { text: string } | { file: string; bytes: number };

export interface OutgoingRequest {
  method: "GET" | "POST" | "PUT";
  url: string;
  headers: Record<string, string>;
  body: OutgoingBody | null;
  /** Only silence ends a request: a large bundle may take any time on a slow link. */
  idleSec: number;
  signal: AbortSignal;
}

/** Resolves when the reply's headers are in. Redirects are not followed, and a file is sent with flat memory. */
export function send({
  method,
  url,
  headers,
  body,
  idleSec,
  signal,
}: OutgoingRequest): Promise<IncomingMessage> {
  const content = body && {
    "content-type": "text" in body ? "application/json" : "application/gzip",
    "content-length": String("text" in body ? Buffer.byteLength(body.text) : body.bytes),
  };
  return new Promise((resolve, reject) => {
    const request = (url.startsWith("https:") ? https : http).request(url, {
      method,
      headers: { ...headers, ...content },
      timeout: idleSec * 1000,
      signal,
    });
    request.on("response", resolve).on("error", reject);
    request.on("timeout", () => request.destroy(new Error(`the portal was silent for ${idleSec} s`)));
    if (!body || "text" in body) return void request.end(body?.text);

    const file = createReadStream(body.file).on("error", (error) => request.destroy(error));
    request.on("close", () => file.destroy());
    // A portal that answers before it has read everything wants no more of it.
    request.on("response", (reply) => reply.on("close", () => request.writableEnded || request.destroy()));
    file.pipe(request);
  });
}

const MAX_REPLY_CHARS = 16 * 1024 * 1024;

/** Reads a reply to its end. Undefined if it is not JSON, or is longer than any that the portal sends. */
export async function readReplyJson(reply: IncomingMessage): Promise<unknown> {
  let text = "";
  for await (const chunk of reply.setEncoding("utf8")) {
    text += String(chunk);
    if (text.length > MAX_REPLY_CHARS) return undefined;
  }
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What a reply says is wrong. */
export function detailOf(body: unknown): string {
  const { detail } = (body ?? {}) as { detail?: unknown };
  return typeof detail === "string" ? detail.slice(0, 500) : "";
}
