import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { acceptProposal } from "@/lib/services/drafts/proposals";

export const POST = serve(endpoints.acceptProposal, ({ ctx, actor, params, body }) =>
  acceptProposal(ctx, actor, params.id, body),
);
