import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { setQuota } from "@/lib/services/queue/manage-quotas";
import { getQuota } from "@/lib/services/queue/quota";

export const GET = serve(endpoints.getQuota, ({ ctx, actor, params }) => getQuota(ctx, actor, params.slug));

export const PUT = serve(endpoints.setQuota, ({ ctx, actor, params, body }) =>
  setQuota(ctx, actor, params.slug, body),
);
