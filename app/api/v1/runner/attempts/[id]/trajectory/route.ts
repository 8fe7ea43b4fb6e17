import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { knownReplies, receiveSteps } from "@/lib/services/trajectories/receive";

export const GET = route(async ({ ctx, request, params }) =>
  json(await knownReplies(ctx, signedRequest(request), String(params.id))),
);

export const POST = route(async ({ ctx, request, params, body }) =>
  json(
    await receiveSteps(ctx, signedRequest(request), String(params.id), await body.bytes(MAX_MESSAGE_BYTES)),
  ),
);
