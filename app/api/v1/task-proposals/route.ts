import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { createProposal } from "@/lib/services/drafts/proposals";

export const POST = serve(endpoints.createProposal, ({ ctx, actor, body }) =>
  createProposal(ctx, actor, body),
);
