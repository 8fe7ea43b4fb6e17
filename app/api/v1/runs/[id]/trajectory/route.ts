import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { describeTrajectories } from "@/lib/services/trajectories/describe";

export const GET = serve(endpoints.getTrajectory, ({ ctx, actor, params }) =>
  describeTrajectories(ctx, actor, params.id),
);
