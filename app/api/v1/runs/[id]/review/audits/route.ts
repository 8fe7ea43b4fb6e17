import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { markRun } from "@/lib/services/integrity/audits";

export const POST = serve(endpoints.auditRun, ({ ctx, actor, params, body }) =>
  markRun(ctx, actor, params.id, body),
);
