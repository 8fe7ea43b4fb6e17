import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { changeJudgeAllowance } from "@/lib/services/judging/allowance";

export const POST = route(async ({ ctx, request, params, body }) =>
  json(
    await changeJudgeAllowance(
      ctx,
      signedRequest(request),
      String(params.id),
      await body.bytes(MAX_MESSAGE_BYTES),
    ),
  ),
);
