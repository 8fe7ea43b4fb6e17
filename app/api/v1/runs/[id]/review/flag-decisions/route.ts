import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { decideFlags } from "@/lib/services/integrity/flags";

export const POST = serve(endpoints.decideFlags, ({ ctx, actor, params, body }) =>
  decideFlags(ctx, actor, params.id, body),
);
