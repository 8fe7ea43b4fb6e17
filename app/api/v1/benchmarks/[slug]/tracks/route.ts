import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { addTrack } from "@/lib/services/rules/tracks";

export const POST = serve(endpoints.addTrack, ({ ctx, actor, params, body }) =>
  addTrack(ctx, actor, params.slug, body),
);
