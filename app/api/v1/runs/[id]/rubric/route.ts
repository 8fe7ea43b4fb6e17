import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getRunRubric } from "@/lib/services/rubrics/get";

export const GET = serve(endpoints.getRunRubric, ({ ctx, actor, params }) =>
  getRunRubric(ctx, actor, params.id),
);
