import { createHash } from "node:crypto";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Rendered } from "./render";

export interface StoredReply {
  status: number;
  headers: OutgoingHttpHeaders;
  gzipped: Buffer;
  plainBytes: number;
}

const OF_ONE_CONNECTION = ["connection", "keep-alive", "transfer-encoding", "content-length", "date"];

export async function pack({ status, headers: given, body }: Rendered): Promise<StoredReply> {
  const gzipped = await promisify(gzip)(body);
  const headers = Object.fromEntries(
    Object.entries(given).filter(([name]) => !OF_ONE_CONNECTION.includes(name)),
  );
  if (!/accept-encoding/i.test(given.vary ?? ""))
    headers.vary = given.vary ? `${given.vary}, Accept-Encoding` : "Accept-Encoding";
  if (status === 200) {
    headers.etag = `W/"${createHash("sha256").update(gzipped).digest("base64url").slice(0, 22)}"`;
    // A browser may keep it, and asks each time whether it still holds.
    if (given["cache-control"]?.includes("no-store") ?? true) headers["cache-control"] = "no-cache";
  }
  // zlib hands back a slice of a larger buffer, all of which a cache would keep.
  return { status, headers, gzipped: Buffer.alloc(gzipped.length, gzipped), plainBytes: body.length };
}

const takesGzip = (accepted = "") => /(^|,)\s*gzip\s*(;\s*q=(1|0\.0*[1-9])|,|$)/i.test(accepted);

const holds = (tags = "", etag: string) =>
  tags.split(",").some((tag) => ["*", etag, etag.slice("W/".length)].includes(tag.trim()));

export async function sendStored(reply: StoredReply, request: IncomingMessage, response: ServerResponse) {
  const { status, headers, gzipped, plainBytes } = reply;
  if (status === 200 && holds(request.headers["if-none-match"], String(headers.etag)))
    return void response.writeHead(304, headers).end();

  const compressed = takesGzip(request.headers["accept-encoding"]);
  const body =
    request.method === "HEAD" ? undefined : compressed ? gzipped : await promisify(gunzip)(gzipped);
  response.writeHead(status, {
    ...headers,
    ...(compressed && { "content-encoding": "gzip" }),
    "content-length": compressed ? gzipped.length : plainBytes,
  });
  response.end(body);
}
