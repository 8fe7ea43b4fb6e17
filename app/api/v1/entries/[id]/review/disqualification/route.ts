import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { disqualifyEntry } from "@/lib/services/integrity/disqualify";

export const POST = serve(endpoints.disqualifyEntry, ({ ctx, actor, params, body }) =>
  disqualifyEntry(ctx, actor, params.id, body),
);
