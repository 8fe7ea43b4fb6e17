import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { uploadProposal } from "@/lib/services/drafts/proposals";

export const POST = serve(endpoints.uploadProposal, ({ ctx, actor, query, archive }) =>
  uploadProposal(ctx, actor, query, archive),
);
