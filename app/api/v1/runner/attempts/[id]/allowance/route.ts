import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { changeAllowance } from "@/lib/services/spending/allowance";

export const POST = route(async ({ ctx, request, params, body }) =>
  json(
    await changeAllowance(
      ctx,
      signedRequest(request),
      String(params.id),
      await body.bytes(MAX_MESSAGE_BYTES),
    ),
  ),
);
