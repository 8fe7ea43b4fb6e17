import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getEntryReview } from "@/lib/services/integrity/entry";

export const GET = serve(endpoints.getEntryReview, ({ ctx, actor, params }) =>
  getEntryReview(ctx, actor, params.id),
);
