import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { scoreSentRubric } from "@/lib/services/rubrics/score";

export const POST = serve(endpoints.scoreRubric, ({ body, query }) =>
  Promise.resolve(scoreSentRubric(body, query)),
);
