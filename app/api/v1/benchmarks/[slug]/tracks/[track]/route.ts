import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { changeTrack, removeTrack } from "@/lib/services/rules/tracks";

export const PATCH = serve(endpoints.changeTrack, ({ ctx, actor, params, body }) =>
  changeTrack(ctx, actor, params.slug, params.track, body),
);

export const DELETE = serve(endpoints.removeTrack, ({ ctx, actor, params }) =>
  removeTrack(ctx, actor, params.slug, params.track),
);
