import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { startStoredCheck } from "@/lib/services/checks/start";

export const POST = serve(endpoints.startTaskCheck, ({ ctx, actor, params, body }) =>
  startStoredCheck(ctx, actor, { ...params, ...body }),
);
