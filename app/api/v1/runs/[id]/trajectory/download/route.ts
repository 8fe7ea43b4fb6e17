import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadTrajectory } from "@/lib/services/trajectories/download";

export const GET = serve(endpoints.downloadTrajectory, ({ ctx, actor, params, query }) =>
  downloadTrajectory(ctx, actor, params.id, query),
);
