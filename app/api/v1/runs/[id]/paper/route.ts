import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getRunPaper } from "@/lib/services/papers/of-run";

export const GET = serve(endpoints.getRunPaper, ({ ctx, actor, params }) =>
  getRunPaper(ctx, actor, params.id),
);
