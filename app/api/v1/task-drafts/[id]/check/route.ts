import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { checkDraft } from "@/lib/services/drafts/check";

export const POST = serve(endpoints.checkDraft, ({ ctx, actor, params, body }) =>
  checkDraft(ctx, actor, params.id, body.hash),
);
