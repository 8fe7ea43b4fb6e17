import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { handOverFindings } from "@/lib/services/findings/hand-over";

export const POST = route(async ({ ctx, request, params, body }) =>
  json(
    await handOverFindings(
      ctx,
      signedRequest(request),
      String(params.id),
      await body.bytes(MAX_MESSAGE_BYTES),
    ),
  ),
);
