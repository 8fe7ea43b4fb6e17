import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { uploadDraft } from "@/lib/services/drafts/create";

export const POST = serve(endpoints.uploadDraft, ({ ctx, actor, query, archive }) =>
  uploadDraft(ctx, actor, query, archive),
);
