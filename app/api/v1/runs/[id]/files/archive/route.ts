import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadArchive } from "@/lib/services/workspaces/files";

export const GET = serve(endpoints.downloadRunArchive, ({ ctx, actor, params, query }) =>
  downloadArchive(ctx, actor, params.id, query.of),
);
