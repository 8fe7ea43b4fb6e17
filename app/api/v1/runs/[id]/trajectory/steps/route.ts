import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listSteps } from "@/lib/services/trajectories/list";

export const GET = serve(endpoints.listSteps, ({ ctx, actor, params, query }) =>
  listSteps(ctx, actor, params.id, query),
);
