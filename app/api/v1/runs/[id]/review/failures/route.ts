import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { tagRun } from "@/lib/services/integrity/failures";

export const PUT = serve(endpoints.tagRun, ({ ctx, actor, params, body }) =>
  tagRun(ctx, actor, params.id, body),
);
