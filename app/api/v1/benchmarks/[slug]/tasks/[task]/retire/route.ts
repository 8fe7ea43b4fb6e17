import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { retireTask } from "@/lib/services/drafts/publish";

export const POST = serve(endpoints.retireTask, ({ ctx, actor, params }) =>
  retireTask(ctx, actor, params.slug, params.task),
);
