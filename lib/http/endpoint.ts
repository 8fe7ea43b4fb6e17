import type { z } from "zod";
import { CLIENT_HEADER } from "@/lib/contracts/address";
import type { Endpoint } from "@/lib/contracts/api/endpoints";
import { Refusal } from "@/lib/contracts/errors";
import { requireUser, type Actor } from "@/lib/services/actor";
import type { Context } from "@/lib/services/context";
import { spendOnChange } from "@/lib/services/rate-limit";
import type { AgentUpload } from "@/lib/services/submissions/receive";
import { actorOfRequest } from "./actor";
import { formFieldsOf, parseInput, readJson } from "./input";
import { download, json, jsonText, route, type FileReply, type RouteArguments } from "./respond";
import { uploadOf } from "./upload";

type Parsed<E, Part extends string> = E extends Record<Part, z.ZodType> ? z.output<E[Part]> : undefined;

interface Call<E extends Endpoint> {
  ctx: Context;
  actor: Actor;
  headers: Headers;
  params: Parsed<E, "params">;
  query: E extends { upload: true } ? undefined : Parsed<E, "query">;
  body: Parsed<E, "body">;
  upload: E extends { upload: true } ? AgentUpload : undefined;
  archive: E extends { archive: true } ? AsyncIterable<Uint8Array> : undefined;
}

/** JSON that has already been through the endpoint's schema, elsewhere than on this thread. */
export class CheckedJson {
  constructor(readonly text: string) {}
}

type Reply<E> = E extends { response: z.ZodType } ? z.output<E["response"]> | CheckedJson : FileReply;

/** Boards are the same for everyone. Other public routes show a lab its own, so they stay with this origin. */
const isOpenToOtherSites = ({ method, access, path }: Endpoint) =>
  method === "GET" && access === "public" && /^\/(benchmarks|snapshots)\b/.test(path);

/** Makes a route of an endpoint: it parses by the endpoint's schemas and makes one call. */
export function serve<E extends Endpoint>(endpoint: E, call: (call: Call<E>) => Promise<Reply<E>>) {
  const respond = route(async ({ ctx, request, body, params }) => {
    const actor = await actorOfRequest(ctx, request);
    // The service would refuse too. This only puts the 401 ahead of any complaint about the input.
    if (endpoint.access !== "public") requireUser(actor);
    if (endpoint.method !== "GET") await spendOnChange(ctx, actor, request.headers.get(CLIENT_HEADER));
    const path = endpoint.params?.safeParse(params);
    if (path?.success === false)
      throw new Refusal("not-found", "There is nothing at this address: its id or slug is malformed.");

    const reply = await call({
      ctx,
      actor,
      headers: request.headers,
      params: path?.data,
      query:
        endpoint.query && !endpoint.upload
          ? parseInput(endpoint.query, formFieldsOf(new URL(request.url).searchParams))
          : undefined,
      body: endpoint.body && parseInput(endpoint.body, await readJson(body, endpoint.maxBodyBytes)),
      upload: endpoint.upload && uploadOf(request, body),
      archive: endpoint.archive && body,
    } as Call<E>);
    if (reply instanceof CheckedJson) return jsonText(reply.text);
    // Parsing the reply drops whatever its schema does not declare, so that no column leaks by accident.
    return endpoint.response
      ? json(endpoint.response.parse(reply), endpoint.status)
      : download(reply, endpoint.file);
  });
  if (!isOpenToOtherSites(endpoint)) return respond;
  return async (request: Request, routeArguments: RouteArguments) => {
    const response = await respond(request, routeArguments);
    // Under `*`, a browser lets no script read a reply to a request that carried cookies.
    response.headers.set("access-control-allow-origin", "*");
    return response;
  };
}
