import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createReviewLink, listReviewLinks } from "@/lib/services/ledger/review-links";

export const GET = serve(endpoints.listReviewLinks, ({ ctx, actor, params }) =>
  listReviewLinks(ctx, actor, params.id),
);

export const POST = serve(endpoints.createReviewLink, ({ ctx, actor, params, body }) =>
  createReviewLink(ctx, actor, params.id, body),
);
