import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadPatch } from "@/lib/services/workspaces/patch";

export const GET = serve(endpoints.downloadRunPatch, ({ ctx, actor, params }) =>
  downloadPatch(ctx, actor, params.id),
);
