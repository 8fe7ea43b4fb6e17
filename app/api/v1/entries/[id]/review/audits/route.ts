import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { auditEntry } from "@/lib/services/integrity/audits";

export const POST = serve(endpoints.auditEntry, ({ ctx, actor, params, body }) =>
  auditEntry(ctx, actor, params.id, body),
);
