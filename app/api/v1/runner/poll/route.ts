import { MAX_JSON_BYTES } from "@/lib/http/input";
import { json, route, type RouteArguments } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { pollMessages } from "@/lib/services/messages/poll";

const respond = route(async ({ ctx, request, body }) =>
  json(await pollMessages(ctx, signedRequest(request), await body.bytes(MAX_JSON_BYTES), request.signal)),
);

export async function POST(request: Request, routeArguments: RouteArguments) {
  const response = await respond(request, routeArguments);
  // A portal that is stopping would otherwise wait for a connection that the runner keeps using.
  if (response.status === 503) response.headers.set("connection", "close");
  return response;
}
