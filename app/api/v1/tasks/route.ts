import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listCuratedTasks } from "@/lib/services/drafts/list";

export const GET = serve(endpoints.listCuratedTasks, ({ ctx, actor, query }) =>
  listCuratedTasks(ctx, actor, query),
);
