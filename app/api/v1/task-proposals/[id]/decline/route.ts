import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { declineProposal } from "@/lib/services/drafts/proposals";

export const POST = serve(endpoints.declineProposal, ({ ctx, actor, params, body }) =>
  declineProposal(ctx, actor, params.id, body),
);
