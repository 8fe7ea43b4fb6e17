import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { handOverKey } from "@/lib/services/attempts/hold-lease";

export const GET = route(async ({ ctx, request, params }) =>
  json(await handOverKey(ctx, signedRequest(request), String(params.id))),
);
