import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { publishDraft } from "@/lib/services/drafts/publish";

export const POST = serve(endpoints.publishDraft, ({ ctx, actor, params, body }) =>
  publishDraft(ctx, actor, params.id, body),
);
