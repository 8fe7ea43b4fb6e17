import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getEdition } from "@/lib/services/corrections/editions";

export const GET = serve(endpoints.getEdition, ({ ctx, params, query }) =>
  getEdition(ctx, params.slug, params.number, query),
);
