import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import type { Context } from "@/lib/services/context";
import type { SignedRequest } from "@/lib/services/runners/authenticate";
import { json, route } from "./respond";

export function signedRequest(request: Request): SignedRequest {
  const { pathname, search } = new URL(request.url);
  return { method: request.method, path: pathname + search, header: (name) => request.headers.get(name) };
}

/** A runner's GET under /runner/attempts/{id}. The service checks the signature. */
export const askedOfAttempt = (
  answer: (ctx: Context, request: SignedRequest, attemptId: string) => Promise<unknown>,
) =>
  route(async ({ ctx, request, params }) =>
    json(await answer(ctx, signedRequest(request), String(params.id))),
  );

/** The same for a POST, whose body stays as it was signed. */
export const postedToAttempt = (
  answer: (ctx: Context, request: SignedRequest, attemptId: string, body: Uint8Array) => Promise<unknown>,
) =>
  route(async ({ ctx, request, params, body }) =>
    json(await answer(ctx, signedRequest(request), String(params.id), await body.bytes(MAX_MESSAGE_BYTES))),
  );
