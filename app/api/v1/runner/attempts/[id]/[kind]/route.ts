import { MAX_MESSAGE_BYTES } from "@/lib/contracts/protocol";
import { download, json, route } from "@/lib/http/respond";
import { signedRequest } from "@/lib/http/signed";
import { fetchBundle } from "@/lib/services/attempts/fetch-bundle";
import { offerBundle, saveBundle } from "@/lib/services/attempts/save-bundle";

export const GET = route(async ({ ctx, request, params }) =>
  download(await fetchBundle(ctx, signedRequest(request), String(params.id), String(params.kind))),
);

export const PUT = route(async ({ ctx, request, params, body }) => {
  const query = Object.fromEntries(new URL(request.url).searchParams);
  const upload = { kind: String(params.kind), query, archive: body };
  return json(await saveBundle(ctx, signedRequest(request), String(params.id), upload));
});

export const POST = route(async ({ ctx, request, params, body }) => {
  const offer = { kind: String(params.kind), body: await body.bytes(MAX_MESSAGE_BYTES) };
  return json(await offerBundle(ctx, signedRequest(request), String(params.id), offer));
});
