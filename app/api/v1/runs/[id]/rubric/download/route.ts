import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadGradedTree } from "@/lib/services/rubrics/download";

export const GET = serve(endpoints.downloadGradedTree, ({ ctx, actor, params }) =>
  downloadGradedTree(ctx, actor, params.id),
);
