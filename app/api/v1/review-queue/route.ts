import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listReviewQueue } from "@/lib/services/integrity/queue";

export const GET = serve(endpoints.listReviewQueue, ({ ctx, actor, query }) =>
  listReviewQueue(ctx, actor, query),
);
