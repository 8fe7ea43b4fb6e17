import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getCorrection } from "@/lib/services/corrections/get";
import { raiseCorrection } from "@/lib/services/corrections/raise";

export const GET = serve(endpoints.getCorrection, ({ ctx, actor, params }) =>
  getCorrection(ctx, actor, params.id),
);

export const PATCH = serve(endpoints.raiseCorrection, ({ ctx, actor, params, body }) =>
  raiseCorrection(ctx, actor, params.id, body.raise),
);
