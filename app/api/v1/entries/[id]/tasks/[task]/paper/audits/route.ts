import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { auditImportedPaper } from "@/lib/services/papers/imported";

export const POST = serve(endpoints.auditImportedPaper, ({ ctx, actor, params, query, body }) =>
  auditImportedPaper(ctx, actor, { ...params, ...query }, body),
);
