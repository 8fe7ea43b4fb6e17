import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { checkPush } from "@/lib/services/pushes/push";

export const POST = serve(endpoints.checkPush, ({ ctx, actor, params, body }) =>
  checkPush(ctx, actor, params.slug, body),
);
