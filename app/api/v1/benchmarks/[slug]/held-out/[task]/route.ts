import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { setHoldout } from "@/lib/services/integrity/held-out";

export const PUT = serve(endpoints.setHoldout, ({ ctx, actor, params, body }) =>
  setHoldout(ctx, actor, params, body),
);
