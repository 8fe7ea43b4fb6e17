import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadStep } from "@/lib/services/trajectories/download";

export const GET = serve(endpoints.downloadStep, ({ ctx, actor, params, query }) =>
  downloadStep(ctx, actor, params, query.account),
);
