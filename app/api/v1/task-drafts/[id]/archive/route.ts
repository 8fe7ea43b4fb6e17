import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { replaceDraft } from "@/lib/services/drafts/edit";
import { downloadDraft } from "@/lib/services/drafts/files";

export const GET = serve(endpoints.downloadDraft, ({ ctx, actor, params }) =>
  downloadDraft(ctx, actor, params.id),
);

export const PUT = serve(endpoints.replaceDraft, ({ ctx, actor, params, query, archive }) =>
  replaceDraft(ctx, actor, params.id, query.hash, archive),
);
