import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getImportedPaper } from "@/lib/services/papers/imported";

export const GET = serve(endpoints.getImportedPaper, ({ ctx, actor, params, query }) =>
  getImportedPaper(ctx, actor, { ...params, ...query }),
);
