import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { getEntryTask } from "@/lib/services/entries/get-task";

export const GET = serve(endpoints.getEntryTask, ({ ctx, actor, params }) =>
  getEntryTask(ctx, actor, params.id, params.task),
);
