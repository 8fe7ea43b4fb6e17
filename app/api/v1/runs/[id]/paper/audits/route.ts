import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { auditRunPaper } from "@/lib/services/papers/of-run";

export const POST = serve(endpoints.auditRunPaper, ({ ctx, actor, params, body }) =>
  auditRunPaper(ctx, actor, params.id, body),
);
