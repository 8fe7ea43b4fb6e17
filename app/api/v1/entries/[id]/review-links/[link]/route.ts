import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { revokeReviewLink } from "@/lib/services/ledger/review-links";

export const DELETE = serve(endpoints.revokeReviewLink, ({ ctx, actor, params }) =>
  revokeReviewLink(ctx, actor, params.id, params.link),
);
