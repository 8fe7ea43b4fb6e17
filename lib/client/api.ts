import type { z } from "zod";
import type { Endpoints } from "@/lib/contracts/api/endpoints";
import type { Problem } from "@/lib/contracts/api/shared";
import type { AgentReferenceInput } from "@/lib/contracts/api/submitting";

// Only types come from the contracts, so that a page which calls the API does not ship their schemas.
type ByRoute = { [E in Endpoints[keyof Endpoints] as `${E["method"]} ${E["path"]}`]: E };
export type Route = keyof ByRoute;

type Part<E, Name extends string> =
  E extends Record<Name, z.ZodType> ? Record<Name, z.input<E[Name]>> : unknown;

/** An agent's files, or what names one that needs no upload. */
export type SentAgent = { archive: Blob } | { body: AgentReferenceInput };

export type Input<R extends Route> = Part<ByRoute[R], "params"> &
  Part<ByRoute[R], "body"> &
  (ByRoute[R] extends { query: z.ZodType } ? { query?: Partial<z.output<ByRoute[R]["query"]>> } : unknown) &
  (ByRoute[R] extends { upload: true } ? SentAgent & { idempotencyKey?: string } : unknown) &
  (ByRoute[R] extends { archive: true } ? { archive: Blob } : unknown) & {
    signal?: AbortSignal;
  };

/** A route whose reply is a file gives the response itself. */
export type Output<R extends Route> = ByRoute[R] extends { response: z.ZodType }
  ? z.output<ByRoute[R]["response"]>
  : Response;

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  archive?: Blob;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

/** The portal answered, with a refusal or a failure. The message is its own. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(
    readonly status: number,
    message: string,
    /** Null if something other than the API answered, such as a proxy. */
    readonly code: string | null = null,
  ) {
    super(message);
  }
}

export type Api = <R extends Route>(route: R, input: Input<R>) => Promise<Output<R>>;

/** With no address and no token, it calls the portal that served the page, as whoever is signed in. */
export function createApi({ url = "", token }: { url?: string; token?: string | null } = {}): Api {
  const base = `${url.replace(/\/+$/, "")}/api/v1`;
  return async <R extends Route>(route: R, input: Input<R>) => {
    const { params = {}, query = {}, body, archive, idempotencyKey, signal } = input as AnyInput;
    const [method = "", template = ""] = route.split(" ");
    const path = template.replace(/{(\w+)}/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search =
      given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";

    const response = await fetch(`${base}${path}${search}`, {
      method,
      signal,
      redirect: "error",
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(idempotencyKey && { "idempotency-key": idempotencyKey }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(archive && { "content-type": "application/octet-stream" }),
      },
      body: archive ?? (body === undefined ? undefined : JSON.stringify(body)),
    });

    const type = response.headers.get("content-type") ?? "";
    if (response.ok && response.headers.has("content-disposition")) return response as Output<R>;
    if (response.ok && type.startsWith("application/json")) return (await response.json()) as Output<R>;
    if (type.startsWith("application/problem+json")) {
      const { detail, code } = (await response.json()) as Problem;
      throw new ApiError(response.status, detail, code);
    }
    await response.body?.cancel();
    throw new ApiError(
      response.status,
      `The server answered ${response.status} ${response.statusText}, and not as Assay's API does.`,
    );
  };
}
