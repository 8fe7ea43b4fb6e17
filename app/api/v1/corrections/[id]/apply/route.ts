import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { applyCorrection } from "@/lib/services/corrections/apply";

export const POST = serve(endpoints.applyCorrection, ({ ctx, actor, params, body }) =>
  applyCorrection(ctx, actor, params.id, body),
);
