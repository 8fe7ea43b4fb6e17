import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getRunReview } from "@/lib/services/integrity/run";

export const GET = serve(endpoints.getRunReview, ({ ctx, actor, params }) =>
  getRunReview(ctx, actor, params.id),
);
