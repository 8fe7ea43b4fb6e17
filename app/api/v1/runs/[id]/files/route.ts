import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listFiles } from "@/lib/services/workspaces/files";

export const GET = serve(endpoints.listRunFiles, ({ ctx, actor, params, query }) =>
  listFiles(ctx, actor, params.id, query),
);
