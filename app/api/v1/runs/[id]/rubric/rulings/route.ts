import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { ruleOnFlag } from "@/lib/services/rubrics/rule";

export const POST = serve(endpoints.ruleOnFlag, ({ ctx, actor, params, body }) =>
  ruleOnFlag(ctx, actor, params.id, body),
);
