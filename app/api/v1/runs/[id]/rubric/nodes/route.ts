import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listRubricNodes } from "@/lib/services/rubrics/get";

export const GET = serve(endpoints.listRubricNodes, ({ ctx, actor, params, query }) =>
  listRubricNodes(ctx, actor, params.id, query),
);
