import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { disqualifyRun } from "@/lib/services/integrity/disqualify";

export const POST = serve(endpoints.disqualifyRun, ({ ctx, actor, params, body }) =>
  disqualifyRun(ctx, actor, params.id, body),
);
