import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listQuotas } from "@/lib/services/queue/manage-quotas";

export const GET = serve(endpoints.listQuotas, ({ ctx, actor, query }) => listQuotas(ctx, actor, query));
