import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listQueue } from "@/lib/services/queue/list";

export const GET = serve(endpoints.listQueue, ({ ctx, actor, query }) => listQueue(ctx, actor, query));
