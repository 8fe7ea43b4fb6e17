import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listEditions } from "@/lib/services/corrections/editions";

export const GET = serve(endpoints.listEditions, ({ ctx, params, query }) =>
  listEditions(ctx, params.slug, query),
);
