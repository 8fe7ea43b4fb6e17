import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { startRegrade } from "@/lib/services/corrections/start";

export const POST = serve(endpoints.startRegrade, ({ ctx, actor, params }) =>
  startRegrade(ctx, actor, params.id),
);
