import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { auditRun } from "@/lib/services/integrity/audits";

export const POST = serve(endpoints.auditRun, ({ ctx, actor, params, body }) =>
  auditRun(ctx, actor, params.id, body),
);
