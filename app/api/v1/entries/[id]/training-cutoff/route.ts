import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { setTrainingCutoff } from "@/lib/services/ledger/cutoff";

export const PUT = serve(endpoints.setTrainingCutoff, ({ ctx, actor, params, body }) =>
  setTrainingCutoff(ctx, actor, params.id, body),
);
