import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { drainRunner, revokeRunner } from "@/lib/services/runners/change";

export const PATCH = serve(endpoints.drainRunner, ({ ctx, actor, params, body }) =>
  drainRunner(ctx, actor, params.id, body),
);

export const DELETE = serve(endpoints.revokeRunner, ({ ctx, actor, params }) =>
  revokeRunner(ctx, actor, params.id),
);
