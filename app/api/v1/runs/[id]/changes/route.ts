import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listChanges } from "@/lib/services/workspaces/changes";

export const GET = serve(endpoints.listRunChanges, ({ ctx, actor, params, query }) =>
  listChanges(ctx, actor, params.id, query),
);
