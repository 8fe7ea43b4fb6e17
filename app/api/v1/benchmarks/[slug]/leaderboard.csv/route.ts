import { endpoints } from "@/lib/contracts/api/endpoints";
import { serve } from "@/lib/http/endpoint";
import { exportBoard } from "@/lib/services/exports/board";

export const GET = serve(endpoints.getBoardCsv, ({ ctx, params, query }) =>
  exportBoard(ctx, params.slug, query, "csv"),
);
