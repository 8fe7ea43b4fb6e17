import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { discardCorrection } from "@/lib/services/corrections/discard";

export const POST = serve(endpoints.discardCorrection, ({ ctx, actor, params }) =>
  discardCorrection(ctx, actor, params.id),
);
