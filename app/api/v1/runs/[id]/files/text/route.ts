import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { readFile } from "@/lib/services/workspaces/files";

export const GET = serve(endpoints.readRunFile, ({ ctx, actor, params, query }) =>
  readFile(ctx, actor, params.id, query),
);
