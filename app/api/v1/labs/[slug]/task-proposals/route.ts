import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listProposals } from "@/lib/services/drafts/list";

export const GET = serve(endpoints.listProposals, ({ ctx, actor, params, query }) =>
  listProposals(ctx, actor, params.slug, query),
);
