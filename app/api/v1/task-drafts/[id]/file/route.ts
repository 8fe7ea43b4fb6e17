import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { readDraftFile } from "@/lib/services/drafts/files";

export const GET = serve(endpoints.readDraftFile, ({ ctx, actor, params, query }) =>
  readDraftFile(ctx, actor, params.id, query.path),
);
