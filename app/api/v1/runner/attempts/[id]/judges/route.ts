import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { handOverJudges } from "@/lib/services/judging/hand-over";

export const GET = route(async ({ ctx, request, params }) =>
  json(await handOverJudges(ctx, signedRequest(request), String(params.id))),
);
