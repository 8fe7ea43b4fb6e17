import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { uploadTask } from "@/lib/services/pushes/uploads";

export const POST = serve(endpoints.uploadTask, ({ ctx, actor, query, archive }) =>
  uploadTask(ctx, actor, query.task, archive),
);
