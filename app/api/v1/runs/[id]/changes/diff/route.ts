import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { readDiff } from "@/lib/services/workspaces/changes";

export const GET = serve(endpoints.readRunDiff, ({ ctx, actor, params, query }) =>
  readDiff(ctx, actor, params.id, query.path),
);
