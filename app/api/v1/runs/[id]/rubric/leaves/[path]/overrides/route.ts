import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { overrideLeaf } from "@/lib/services/rubrics/override";

export const POST = serve(endpoints.overrideLeaf, ({ ctx, actor, params, body }) =>
  overrideLeaf(ctx, actor, params, body),
);
