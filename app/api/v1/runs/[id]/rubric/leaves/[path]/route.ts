import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getRubricLeaf } from "@/lib/services/rubrics/get-leaf";

export const GET = serve(endpoints.getRubricLeaf, ({ ctx, actor, params }) =>
  getRubricLeaf(ctx, actor, params),
);
