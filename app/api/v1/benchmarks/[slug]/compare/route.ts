import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { compareEntries } from "@/lib/services/boards/compare";

export const GET = serve(endpoints.compareEntries, ({ ctx, params, query }) =>
  compareEntries(ctx, params.slug, query),
);
