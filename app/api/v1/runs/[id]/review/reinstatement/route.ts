import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { reinstateRun } from "@/lib/services/integrity/disqualify";

export const POST = serve(endpoints.reinstateRun, ({ ctx, actor, params, body }) =>
  reinstateRun(ctx, actor, params.id, body),
);
