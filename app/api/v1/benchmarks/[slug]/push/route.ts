import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { pushBenchmark } from "@/lib/services/pushes/push";

export const POST = serve(endpoints.pushBenchmark, ({ ctx, actor, params, body }) =>
  pushBenchmark(ctx, actor, params.slug, body),
);
