import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadFile } from "@/lib/services/workspaces/files";

export const GET = serve(endpoints.downloadRunFile, ({ ctx, actor, params, query }) =>
  downloadFile(ctx, actor, params.id, query),
);
