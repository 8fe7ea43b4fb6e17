import type { Readable } from "node:stream";
import { ARCHIVE, type FileKind } from "@/lib/contracts/api/endpoint";
import type { Context } from "@/lib/services/context";
import { currentPortal } from "@/lib/services/portal";
import { RequestBody } from "./body";
import { problemFor } from "./problem";

export interface RouteArguments {
  params: Promise<Record<string, string | string[]>>;
}

export interface Incoming {
  ctx: Context;
  request: Request;
  body: RequestBody;
  params: Record<string, string | string[]>;
}

/** What every route shares: the context, and a problem document for whatever it throws. */
export function route(respond: (incoming: Incoming) => Promise<Response>) {
  return async (request: Request, { params }: RouteArguments): Promise<Response> => {
    const { ctx } = currentPortal();
    const body = new RequestBody(request);
    try {
      const response = await respond({ ctx, request, body, params: (await params) ?? {} });
      if (request.method !== "HEAD") return response;
      // Next drops the body unread, which would leave its file open.
      await response.body?.cancel();
      return new Response(null, response);
    } catch (error) {
      return problemFor(ctx, request, error);
    } finally {
      void body.discardRest();
    }
  };
}

export const jsonText = (text: string, status = 200) =>
  new Response(text, {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store" },
  });

export const json = (value: unknown, status = 200) => jsonText(JSON.stringify(value), status);

export type FileReply = { name: string } & ({ text: string } | { stream: Readable; bytes?: number });

// Opened at its own address, an SVG file is a page of this origin.
const INERT = "default-src 'none'; frame-ancestors 'none'; sandbox";

/** `Readable.toWeb` reads thousands of chunks ahead of a slow client. */
function onDemand(stream: Readable): ReadableStream<Uint8Array> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Uint8Array, undefined>;
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void stream.destroy(),
  });
}

/** RFC 6266. An agent may have chosen the name, so only letters and digits are kept, in any script. */
function naming(name: string): string {
  const plain = name.replace(/[^\w.-]+/g, "-");
  const full = name.replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, "-");
  return `filename="${plain}"${full === plain ? "" : `; filename*=UTF-8''${encodeURIComponent(full)}`}`;
}

export function download(file: FileReply, { mediaType, inline }: FileKind = ARCHIVE): Response {
  const [body, bytes] =
    "text" in file ? [file.text, Buffer.byteLength(file.text)] : [onDemand(file.stream), file.bytes];
  return new Response(body, {
    headers: {
      "content-type": mediaType.startsWith("text/") ? `${mediaType}; charset=utf-8` : mediaType,
      ...(bytes !== undefined && { "content-length": String(bytes) }),
      "content-disposition": `${inline ? "inline" : "attachment"}; ${naming(file.name)}`,
      "content-security-policy": INERT,
      "cache-control": "no-store",
    },
  });
}
