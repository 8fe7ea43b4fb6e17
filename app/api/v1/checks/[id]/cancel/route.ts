import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { cancelCheck } from "@/lib/services/checks/cancel";

export const POST = serve(endpoints.cancelTaskCheck, ({ ctx, actor, params }) =>
  cancelCheck(ctx, actor, params.id),
);
