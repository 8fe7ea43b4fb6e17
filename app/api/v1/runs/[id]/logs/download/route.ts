import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { downloadLog } from "@/lib/services/runs/download-log";

export const GET = serve(endpoints.downloadLog, ({ ctx, actor, params, query }) =>
  downloadLog(ctx, actor, params.id, query.source),
);
