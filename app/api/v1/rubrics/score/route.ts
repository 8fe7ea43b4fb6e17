import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { scoreRubric } from "@/lib/services/rubrics/score";

export const POST = serve(endpoints.scoreRubric, ({ body, query }) =>
  Promise.resolve(scoreRubric(body, query)),
);
