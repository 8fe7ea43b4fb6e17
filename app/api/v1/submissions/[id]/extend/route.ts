import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { extendSubmission } from "@/lib/services/submissions/extend";

export const POST = serve(endpoints.extendSubmission, ({ ctx, actor, params, query }) =>
  extendSubmission(ctx, actor, params.id, query),
);
