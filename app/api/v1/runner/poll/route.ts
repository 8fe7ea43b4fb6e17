import { MAX_JSON_BYTES } from "@/lib/http/input";
import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { pollMessages } from "@/lib/services/messages/poll";

export const POST = route(async ({ ctx, request, body }) =>
  json(await pollMessages(ctx, signedRequest(request), await body.bytes(MAX_JSON_BYTES), request.signal)),
);
