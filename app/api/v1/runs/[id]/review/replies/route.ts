import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { replyToRuling } from "@/lib/services/integrity/replies";

export const POST = serve(endpoints.replyToRuling, ({ ctx, actor, params, body }) =>
  replyToRuling(ctx, actor, params.id, body),
);
