import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { shareTrajectories } from "@/lib/services/integrity/sharing";

export const PUT = serve(endpoints.shareTrajectories, ({ ctx, actor, params, body }) =>
  shareTrajectories(ctx, actor, params.id, body),
);
