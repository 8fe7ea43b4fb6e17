import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { readStepText } from "@/lib/services/trajectories/read-text";

export const GET = serve(endpoints.readStepText, ({ ctx, actor, params, query }) =>
  readStepText(ctx, actor, params, query),
);
