import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { handOverSecrets } from "@/lib/services/secrets/hand-over";

export const GET = route(async ({ ctx, request, params }) =>
  json(await handOverSecrets(ctx, signedRequest(request), String(params.id))),
);
