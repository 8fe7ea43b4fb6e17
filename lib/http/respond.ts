import { Readable } from "node:stream";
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
      return await respond({ ctx, request, body, params: (await params) ?? {} });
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

export function download(file: FileReply, { mediaType, inline }: FileKind = ARCHIVE): Response {
  const [body, bytes] =
    "text" in file
      ? [file.text, Buffer.byteLength(file.text)]
      : [Readable.toWeb(file.stream) as ReadableStream, file.bytes];
  const name = file.name.replace(/[^\w.-]+/g, "-");
  return new Response(body, {
    headers: {
      "content-type": mediaType.startsWith("text/") ? `${mediaType}; charset=utf-8` : mediaType,
      ...(bytes !== undefined && { "content-length": String(bytes) }),
      "content-disposition": `${inline ? "inline" : "attachment"}; filename="${name}"`,
      "content-security-policy": INERT,
      "cache-control": "no-store",
    },
  });
}
