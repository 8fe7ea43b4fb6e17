import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { setDefaultQuota } from "@/lib/services/queue/manage-quotas";

export const PUT = serve(endpoints.setDefaultQuota, ({ ctx, actor, body }) =>
  setDefaultQuota(ctx, actor, body),
);
