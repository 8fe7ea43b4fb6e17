import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { listBoardChanges } from "@/lib/services/audit-log/board-changes";

export const GET = serve(endpoints.listBoardChanges, ({ ctx, params, query }) =>
  listBoardChanges(ctx, params.slug, query),
);
