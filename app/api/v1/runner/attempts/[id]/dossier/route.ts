import { json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { handOverDossier } from "@/lib/services/inspections/dossier";

export const GET = route(async ({ ctx, request, params }) =>
  json(await handOverDossier(ctx, signedRequest(request), String(params.id))),
);
